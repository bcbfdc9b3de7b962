use v5.36;
use Dancer2;
use Words;

return sub ($request) {
    my $action = $request->query_parameters->get('do') // '';
    if ($action eq 'create') {
        status 201;
        response_header 'X-Echo' => $request->header('X-Custom');
        return 'made';
    }
    if ($action eq 'echo') {
        content_type 'application/octet-stream';
        return $request->body;
    }
    return 'x' x 8000   if $action eq 'long';
    die 'out of cheese' if $action eq 'fail';
    1 while $action eq 'overrun';
    return Words::greeting($request->query_parameters->get('name') // 'world');
};

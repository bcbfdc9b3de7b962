use v5.36;

return sub ($request) {
    my $name = $request->query_parameters->get('name') // 'world';
    content_type('text/plain');
    return "Hello, $name!\n";
};

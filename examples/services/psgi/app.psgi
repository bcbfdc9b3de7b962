use v5.36;
use JSON::PP qw(decode_json encode_json);

my %routes = (
    '/'        => sub ($env) { [200, [], ['Hello from PSGI']] },
    '/healthz' => sub ($env) { [200, [], ['ok']] },
    '/status'  => sub ($env) { [302, [Location => "$env->{SCRIPT_NAME}/healthz"], []] },
    '/greet'   => sub ($env) {
        $env->{'psgi.input'}->read(my $body, $env->{CONTENT_LENGTH});
        return [200, ['Content-Type' => 'application/json'], [encode_json({ greeting => 'Hello, ' . decode_json($body)->{name} })]];
    },
);

return sub ($env) { ($routes{ $env->{PATH_INFO} } // return [404, [], ['Not found']])->($env) };

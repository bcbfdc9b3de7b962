# Stands in for Fission's Perl runtime image, quirks included.
#
# Like the stock server it has no /v2/specialize, loads one file only, serves
# only the path "/", and forgets its function when it restarts.
package App::Fission::Perl;

use v5.36;
use Dancer2;
use Plack::Handler::Twiggy;

our $userfunc;

post '/specialize' => sub (@) {
    send_error('A function is loaded already', 400) if $userfunc;
    $userfunc = require(($ENV{USERFUNCVOL} // '/userfunc') . '/user');
    return '';
};

any '/' => sub (@) { ($userfunc // send_error('No function is loaded', 500))->(request) };

# RUNTIME_HOST and RUNTIME_PORT are the stand-in's own, so that tests can stay on loopback.
Plack::Handler::Twiggy->new(host => $ENV{RUNTIME_HOST} // '0.0.0.0', port => $ENV{RUNTIME_PORT} // 8888)->run(to_app);

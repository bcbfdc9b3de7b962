# The part of Dancer2 that the worker, the samples and the tests use.
package Dancer2;

use v5.36;
use JSON::PP ();

our ($request, $response, $responder, $writer);
my @routes;

my %KEYWORDS = (
    any             => sub ($path, $action) { push @routes, [qr/./,       $path, $action] },
    post            => sub ($path, $action) { push @routes, [qr/\APOST\z/, $path, $action] },
    to_app          => sub : prototype() (@) { \&dispatch },
    request         => sub : prototype() () {$request},
    status          => sub ($status) { $response->{status} = $status },
    response_header => sub ($name, $value) { $response->{headers}{$name} = $value },
    content_type    => sub ($type) { $response->{headers}{'Content-Type'} = $type },
    encode_json     => \&JSON::PP::encode_json,
    decode_json     => \&JSON::PP::decode_json,
    setting         => sub ($name) {undef},
    send_error      => \&send_error,
    delayed         => \&delayed,
    content         => sub ($piece) { ($writer //= $responder->(head($response)))->write($piece) },
    done            => sub : prototype() () { $writer->close },
);

sub import (@) {
    my $package = caller;
    $_->import for qw(strict warnings);
    no strict 'refs';
    *{"${package}::$_"} = $KEYWORDS{$_} for grep { !$package->can($_) } keys %KEYWORDS;
    return;
}

# As in Dancer2, this ends the route only when the server's own package calls it.
sub send_error ($message, $status = 500) {
    return $message if caller ne 'App::Fission::Perl';
    @$response{qw(status content)} = ($status, $message);
    no warnings 'exiting';
    last ROUTE;
}

sub delayed : prototype(&) ($action) {
    my @state = ($request, $response, $responder, $writer);
    return sub (@arguments) { local ($request, $response, $responder, $writer) = @state; $action->(@arguments) } if $responder;
    return bless sub ($respond, @) {
        local ($request, $response, $responder, $writer) = (@state[0, 1], $respond);
        $action->();
    }, 'Dancer2::Delayed';
}

sub head ($of) { return [$of->{status}, [%{ $of->{headers} }]] }

sub dispatch ($env) {
    local $request  = bless { env => $env }, 'Dancer2::Core::Request';
    local $response = { status => 200, headers => { 'Content-Type' => 'text/html' } };
    my ($route) = grep {
        my ($methods, $path) = @$_;
        $env->{REQUEST_METHOD} =~ $methods && (ref $path ? $env->{PATH_INFO} =~ $path : $env->{PATH_INFO} eq $path);
    } @routes;
    return [404, [], ['Not Found']] if !$route;

ROUTE: {
        last if eval { $response->{content} = $route->[2]->(); 1 };
        warn "Route exception: $@";
        return [500, [], ['Internal Server Error']];
    }
    my $content = $response->{content} // '';
    return sub ($respond, @) { $content->($respond) } if ref $content eq 'Dancer2::Delayed';
    # As in Dancer2, text is encoded even if it is bytes already.
    utf8::encode($content) if $response->{headers}{'Content-Type'} =~ s{\Atext/[^;]*\K.*}{; charset=UTF-8};
    $response->{headers}{'Content-Length'} = length $content;
    return [@{ head($response) }, [$env->{REQUEST_METHOD} eq 'HEAD' ? () : "$content"]];
}

package Dancer2::Core::Request;

sub env ($self) { return $self->{env} }

sub method ($self) { return $self->{env}{REQUEST_METHOD} }

sub path ($self) { return $self->{env}{PATH_INFO} }

sub address ($self) { return $self->{env}{REMOTE_ADDR} }

sub uri_base ($self) { return "$self->{env}{'psgi.url_scheme'}://$self->{env}{HTTP_HOST}$self->{env}{SCRIPT_NAME}" }

sub content_type ($self) { return $self->{env}{CONTENT_TYPE} }

sub header ($self, $name) { return $self->{env}{ 'HTTP_' . uc($name) =~ tr/-/_/r } }

sub body ($self) {
    local $/;
    return $self->{body} //= readline($self->{env}{'psgi.input'}) // '';
}

sub query_parameters ($self) { return fields($self->{env}{QUERY_STRING}) }

sub body_parameters ($self) { return fields(($self->content_type // '') =~ /x-www-form-urlencoded/ ? $self->body : '') }

sub param ($self, $name) { return $self->body_parameters->get($name) // $self->query_parameters->get($name) }

sub fields ($text) {
    my @texts = map { tr/+/ /r =~ s/%([[:xdigit:]]{2})/chr hex $1/ger } map {/\A([^=]*)=?(.*)/s} split /&/, $text;
    utf8::decode($_) for @texts;
    return bless {@texts}, 'Hash::MultiValue';
}

sub Hash::MultiValue::get ($self, $name) { return $self->{$name} }

1;

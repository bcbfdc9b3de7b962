# Stands in for Twiggy, with the method that the guard replaces. Like Twiggy, it answers in
# HTTP/1.0, writes the headers and the body apart, reads a body only if it has a
# Content-Length, and dies if a caller leaves during a streamed reply.
package Twiggy::Server;

use v5.36;
use AnyEvent;
use Errno qw(EAGAIN EINTR);
use IO::Socket::INET;
use Socket qw(IPPROTO_TCP TCP_NODELAY);

sub new ($class, %options) { return bless \%options, $class }

sub run ($self, $app) {
    local $SIG{PIPE} = sub (@) { };
    my %address  = (LocalAddr => $self->{host}, LocalPort => $self->{port});
    my $listener = IO::Socket::INET->new(%address, Listen => 128, ReuseAddr => 1, Blocking => 0) or die "$@\n";
    my $watcher  = AE::io($listener, 0, sub {
        while (my $socket = $listener->accept) { $self->serve($app, $socket) }
    });
    AnyEvent::turn() while 1;
}

sub serve ($self, $app, $socket) {
    $socket->blocking(0);
    setsockopt $socket, IPPROTO_TCP, TCP_NODELAY, 1;
    my $head = '';
    return read_until($socket, sub { defined($_ = readline $socket) && ($head .= $_) }, sub { $head =~ /\r\n\r\n\z/ },
        sub { $self->_run_app($app, parse($head, $socket), $socket) });
}

sub read_until ($socket, $read, $enough, $then) {
    my $watcher;
    my $try = sub {
        until ($enough->()) {
            local ($!, $_) = 0;
            next     if $read->();
            return 1 if $! == EAGAIN || $! == EINTR;
            return undef $watcher;
        }
        undef $watcher;
        $then->();
        return 0;
    };
    $watcher = AE::io($socket, 0, $try) if $try->();
    return;
}

sub parse ($head, $socket) {
    my ($start, @fields) = split /\r\n/, $head;
    my %env = ('psgix.io' => $socket);
    @env{qw(REQUEST_METHOD PATH_INFO QUERY_STRING)} = $start =~ /\A(\S*) ?([^? ]*)\??(\S*)/;
    for (@fields) {
        my ($name, $value) = split /: */, $_, 2;
        $env{ uc($name) =~ tr/-/_/r =~ s/\A(?!CONTENT_(?:LENGTH|TYPE)\z)/HTTP_/r } = $value;
    }
    return \%env;
}

sub _run_app ($self, $app, $env, $socket) {
    return respond($app, $env, $socket) if $env->{'psgi.input'};
    my ($body, $length) = ('', $env->{CONTENT_LENGTH} || 0);
    return read_until($socket, sub { read $socket, $body, $length - length $body, length $body }, sub { length $body >= $length },
        sub {
            open $env->{'psgi.input'}, '<', \$body or die "$!\n";
            respond($app, $env, $socket);
        });
}

sub respond ($app, $env, $socket) {
    my $responder = sub ($response) {
        my ($status, $headers, $body) = @$response;
        my $writer = bless { handle => AnyEvent::Handle->new($socket) }, 'Twiggy::Writer';
        $writer->{handle}->on_error(sub ($handle) { $handle->destroy }) if $body;
        $writer->write(sprintf "HTTP/1.0 %d Status\r\n" . "%s: %s\r\n" x (@$headers / 2) . "\r\n", $status, @$headers);
        return $writer if !$body;
        $writer->write(join '', @$body);
        return $writer->close;
    };
    my $response = eval { $app->($env) } // do { warn $@; [500, [], ['Internal Server Error']] };
    return ref $response eq 'CODE' ? $response->($responder, $socket) : $responder->($response);
}

package Twiggy::Writer;

sub write ($self, $data) { return $self->{handle}->push_write($data) }

sub close ($self) { return delete($self->{handle})->push_shutdown }

1;

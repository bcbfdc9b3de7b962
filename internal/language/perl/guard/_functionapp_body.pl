# Reads request bodies in Twiggy's place. It would drop a chunked one, pass on a cut one, and keep one of any length.
package FunctionApp::Body;

use v5.36;
use Errno      qw(EAGAIN EINTR);
use List::Util qw(min);
use Twiggy::Server;

my $LONGEST_LINE = 8192;

sub take_over () {
    my $run_app = \&Twiggy::Server::_run_app;
    no warnings 'redefine';
    *Twiggy::Server::_run_app = sub ($server, $app, $env, $socket) {
        FunctionApp::read_settings();
        return receive($env, $socket, sub { $run_app->($server, $app, $env, $socket) });
    };
    return;
}

sub receive ($env, $socket, $then) {
    my $chunked = delete $env->{HTTP_TRANSFER_ENCODING};
    return $then->() if !$chunked && !$env->{CONTENT_LENGTH};

    my $body = bless { chunked => $chunked, left => $chunked ? 0 : $env->{CONTENT_LENGTH}, unread => '', size => 0 };
    my $watcher;
    my $read = sub (@) {
        my $state = $body->read_from($socket);
        return 1 if $state eq 'waiting';
        undef $watcher;
        return !close $socket if $state eq 'broken';
        $body->put_in($env);
        $then->();
        return 0;
    };
    $watcher = AE::io($socket, 0, $read) if $read->();
    return;
}

# Returns waiting, whole or broken. The read is buffered, as was Twiggy's of the headers.
sub read_from ($self, $socket) {
    my $state = 'waiting';
    while ($state eq 'waiting') {
        local $! = 0;
        my $count = read $socket, $self->{unread}, 65_536, length $self->{unread};
        return !defined $count && ($! == EAGAIN || $! == EINTR) ? 'waiting' : 'broken' if !$count;
        $state = $self->decode;
    }
    return $state;
}

sub decode ($self) {
    while (length $self->{unread}) {
        if ($self->{left} > 0) {
            $self->keep(substr $self->{unread}, 0, min($self->{left}, length $self->{unread}), '');
            return 'whole' if !$self->{left} && !$self->{chunked};
            next;
        }
        my $end = index $self->{unread}, "\r\n";
        return length $self->{unread} > $LONGEST_LINE ? 'broken' : 'waiting' if $end < 0;
        my $line = substr $self->{unread}, 0, $end + 2, '';
        return 'whole' if $self->{in_trailer} && !$end;
        next           if $self->{in_trailer} || !$end;
        $line =~ /\A([[:xdigit:]]{1,8})\s*[;\r]/a or return 'broken';
        $self->{left}       = hex $1;
        $self->{in_trailer} = !$self->{left};
    }
    return 'waiting';
}

sub keep ($self, $piece) {
    $self->{left} -= length $piece;
    $self->{size} += length $piece;
    $self->{content} .= $piece if $self->{size} <= $FunctionApp::SETTINGS->{maxRequestBytes};
    return;
}

sub put_in ($self, $env) {
    open $env->{'psgi.input'}, '<', \($self->{content} //= '') or die "cannot open the body: $!\n";
    $env->{CONTENT_LENGTH} = $self->{size};
    $env->{'functionapp.arrival'} = FunctionApp::now() if !$self->{chunked};
    return;
}

1;

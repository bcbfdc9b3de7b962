# Makes PSGI responses, and decides when and how they leave.
package FunctionApp::Reply;

use v5.36;
use List::Util qw(pairgrep sum0);
use Socket     qw(AF_UNSPEC IPPROTO_TCP);

# The router reads this much in one go. What it has read, it cannot lose.
my $ROUTER_BUFFER = 4096;
my $STATUS_LINE   = 64;
my $TCP_CORK      = 3;
my $CPUS          = () = FunctionApp::slurp('/proc/stat') =~ /^cpu\d/mg;

sub text ($status, $body) { return [$status, ['Content-Type' => 'text/plain'], [$body]] }

sub json ($status, $body) { return [$status, ['Content-Type' => 'application/json'], [$body]] }

sub refusal ($kind) { return json(@{ $FunctionApp::SETTINGS->{replies}{$kind} }{qw(status body)}) }

sub failure ($error) {
    FunctionApp::log_line("the function failed: $error");
    return text(500, 'Internal Server Error');
}

sub timeout ($stack) {
    my $places = join '', map {"\n\tat $_->[0] line $_->[1]"} @$stack;
    FunctionApp::log_line("stopped a call after its timeout of ${FunctionApp::TIMEOUT}s$places");
    return refusal('timeout');
}

# Adds the guard's headers, and to a body that is whole, its length.
sub stamp ($response) {
    my ($status, $headers, @body) = @$response;
    my @headers = ((pairgrep { $a !~ /\Ax-functionapp-/i } @$headers), %{ $FunctionApp::SETTINGS->{headers} });
    if (ref $body[0] eq 'ARRAY') {
        my $content = join '', grep {defined} @{ $body[0] };
        utf8::downgrade($content, 1) or utf8::encode($content);
        @body    = [$content];
        @headers = ((pairgrep { lc $a ne 'content-length' } @headers), 'Content-Length' => length $content) if length $content;
    }
    utf8::downgrade($_, 1) or utf8::encode($_) for @headers;
    return [$status, \@headers, @body];
}

sub whole ($env, $response) {
    $response = stamp($response);
    my (undef, $headers, $body) = @$response;
    # Twiggy writes the headers and the body apart. The cork makes one piece of them.
    setsockopt $env->{'psgix.io'}, IPPROTO_TCP, $TCP_CORK, 1;
    return $response if !$env->{'functionapp.arrival'};
    return $response if ref $body eq 'ARRAY' && $STATUS_LINE + sum0(map { 2 + length } @$headers, @$body) <= $ROUTER_BUFFER;
    return sub ($respond, @) { hold($env, sub { $respond->($response) }) };
}

# Keeps a long reply from overtaking the router's thread that sent the request.
sub hold ($env, $then) {
    my $arrival = $env->{'functionapp.arrival'} or return $then->();
    my $hold    = $FunctionApp::SETTINGS->{replyHoldMillis} / 1000;
    my $waited  = FunctionApp::now() - $arrival;
    return $then->() if $waited >= 10 * $hold || ($waited >= $hold && !threads_wait_for_cpu());
    return after($waited < $hold ? $hold - $waited : $hold, sub { hold($env, $then) });
}

# If so, the router's may be one of them.
sub threads_wait_for_cpu () { return FunctionApp::slurp('/proc/loadavg') =~ m{ (\d+)/} && $1 > $CPUS }

# Returns a sub that calls it off.
sub after ($seconds, $action) {
    AE::now_update();
    my $timer;
    $timer = AE::timer($seconds, 0, sub (@) { undef $timer; $action->() });
    return sub { undef $timer };
}

# Wraps a response that comes later or in pieces, as from Dancer2's delayed and send_file.
sub delayed ($env, $response, $deadline) {
    return sub ($respond, @) {
        my $self = bless { respond => $respond, socket => $env->{'psgix.io'} };
        $self->{call_off} = after($deadline - FunctionApp::now(), sub { $self->abandon(timeout([])) });
        hold($env, sub {
            return if $self->{over};
            my $error;
            my $work       = sub { $response->(sub ($head) { $self->begin($head) }) };
            my $stopped_at = FunctionApp::Watchdog::until_deadline($deadline,
                sub { $error = FunctionApp::Watchdog::interruptible($work) });
            $self->abandon($stopped_at ? timeout($stopped_at) : failure($error)) if $stopped_at || defined $error;
        });
    };
}

sub begin ($self, $response) {
    return $self if $self->{over};
    local $FunctionApp::Watchdog::armed = 0;
    $self->end if @$response > 2;
    $self->{writer} = $self->{respond}->(stamp($response));
    return if @$response > 2;
    $self->survive_errors($self->{writer}{handle});
    return $self;
}

# Twiggy would die of a caller who has left.
sub survive_errors ($self, $handle) {
    return $handle->on_error(sub ($broken, @) { $broken->destroy });
}

sub write ($self, $piece) {
    utf8::downgrade($piece, 1) or utf8::encode($piece);
    return $self->{over} || $self->{writer}->write($piece);
}

sub close ($self) {
    return if $self->{over};
    $self->end;
    my $handle = $self->{writer}{handle};
    $self->{writer}->close;
    return $self->survive_errors($handle);
}

sub end ($self) {
    $self->{over} = 1;
    return $self->{call_off}->();
}

sub abandon ($self, $instead) {
    return                        if $self->{over};
    return $self->begin($instead) if !$self->{writer};
    $self->end;
    # A reset, because in HTTP/1.0 a plain close would make the reply look whole.
    connect $self->{socket}, pack 'S x14', AF_UNSPEC;
    return $self->{writer}{handle}->destroy;
}

1;

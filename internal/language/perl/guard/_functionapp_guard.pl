# The FunctionApp guard for Perl: it wraps the stock server's Dancer2 application.
# Loading it never fails, and needs no settings. The user's code is loaded once Fission has its answer.
package FunctionApp::Guard;

use v5.36;
use List::Util qw(any max);
use POSIX      ();

BEGIN { require(__FILE__ =~ s/guard\.pl\z/$_.pl/r) for qw(settings watchdog load body reply) }

my $TICK        = 0.1;
my $QUIET_TICKS = 3;
my $PORT        = sprintf '%04X', $ENV{RUNTIME_PORT} // 8888;

my ($function, $failure, $error, $ticker);
# Dancer2's keywords, taken before the user's code can reuse their names.
my %dancer;

# Uses what a cold start will, since much of it is slow the first time.
sub rehearse () {
    $FunctionApp::JSON->decode('{"text":"a\n\"","number":1,"more":{}}');
    FunctionApp::contents($FunctionApp::VOLUME);
    return FunctionApp::Load::subs_of('App::Fission::Perl', '');
}

# Loads the code while Fission is still busy with the pod.
sub start_after_reply () { return FunctionApp::Reply::after(0, \&start) }

sub wrap ($stock) {
    FunctionApp::Body::take_over();
    no warnings 'once';
    $App::Fission::Perl::userfunc = \&call_function;
    %dancer = map { $_ => App::Fission::Perl->can($_) } qw(any content_type request setting);
    return sub ($env) {
        my $response = answer($env, $stock);
        return ref $response eq 'CODE' ? $response : FunctionApp::Reply::whole($env, $response);
    };
}

sub answer ($env, $stock) {
    # A restarted fetcher needs a yes, and a second Function in a pool a no. Nobody may replace the function.
    if ($env->{PATH_INFO} =~ m{\A(?:/v2)?/specialize\z}) {
        return FunctionApp::Reply::text(404, 'Not Found') if is_routed($env);
        return FunctionApp::Reply::text($FunctionApp::SETTINGS->{pooled} ? 409 : 200, '');
    }
    start();
    return FunctionApp::Reply::json($failure ? 503 : 200, report()) if is_probe($env);
    return FunctionApp::Reply::refusal('notLoaded')                 if $failure;
    return FunctionApp::Reply::refusal('tooLarge') if ($env->{CONTENT_LENGTH} || 0) > $FunctionApp::SETTINGS->{maxRequestBytes};

    undef $error;
    my ($response, $deadline) = (undef, FunctionApp::now() + $FunctionApp::TIMEOUT);
    my $stopped_at = FunctionApp::Watchdog::until_deadline($deadline, sub { $response = $stock->($env) });
    return FunctionApp::Reply::timeout($stopped_at) if $stopped_at;
    return FunctionApp::Reply::failure($error)      if defined $error;
    return ref $response eq 'CODE' ? FunctionApp::Reply::delayed($env, $response, $deadline) : $response;
}

# What the stock server calls. It keeps errors from Dancer2, which would log them as they are.
sub call_function ($request) {
    my $result;
    $error = FunctionApp::Watchdog::interruptible(sub {
        $result = $function->($request);
        return if ref $result ne 'HASH' && ref $result ne 'ARRAY' || $dancer{setting}->('serializer');
        $result = $FunctionApp::JSON->encode($result);
        $dancer{content_type}->('application/json');
    });
    return defined $error ? '' : $result;
}

sub start () {
    return if $ticker;
    FunctionApp::read_settings();
    FunctionApp::Watchdog::start();
    my ($draining, $quiet, $server) = (0, 0, $$);
    # A process that the user's code forks inherits this.
    my $drain = $SIG{TERM} = sub (@) { $$ == $server ? ($draining = 1) : POSIX::_exit(128 + POSIX::SIGTERM()) };
    ($function, $failure) = FunctionApp::Load::load();
    FunctionApp::note_for_kubelet('load failed') if $failure;
    # The stock server has a route for "/" alone.
    $dancer{any}->(qr{.*}s => sub (@) { call_function($dancer{request}->()) });

    # A handler that the user's code has installed is put off until the calls are done.
    my $users_handler = $SIG{TERM};
    $SIG{TERM} = $drain;
    $ticker = AE::timer($TICK, $TICK, sub (@) {
        FunctionApp::Watchdog::beat();
        $quiet = $draining && !connections() ? $quiet + 1 : 0;
        return if $quiet < $QUIET_TICKS;
        $users_handler->('TERM') if ref $users_handler eq 'CODE';
        exit 0;
    });
    return;
}

# Twiggy ends a connection with its reply, so each is a request: arriving, queued or being answered.
sub connections () {
    return scalar(() = FunctionApp::slurp('/proc/net/tcp') =~ /^ *\d+: \w+:$PORT \S+ 01 /mg);
}

sub report () {
    my %report = (state => 'loaded', revision => $FunctionApp::SETTINGS->{revision}, inFlight => max(connections() - 1, 0));
    return $FunctionApp::JSON->encode({ %report, $failure ? (state => 'failed', error => $failure) : () });
}

sub is_probe ($env) {
    my ($token, $wanted) = ($env->{HTTP_X_FUNCTIONAPP_PROBE}, $FunctionApp::SETTINGS->{probeToken});
    return 0 if !$token || $env->{REQUEST_METHOD} ne 'GET' || is_routed($env);
    return length $token == length $wanted && !unpack '%32C*', $token ^. $wanted;
}

sub is_routed ($env) {
    return any {/\AHTTP_(?:X_FISSION_|FORWARDED|X_FORWARDED_)/} keys %$env;
}

1;

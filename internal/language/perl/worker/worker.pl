# The worker for Perl: it runs the guard's calls, one at a time, for a function or a PSGI application.
package FunctionApp::Worker;

use v5.36;
use AnyEvent;
use Fcntl            ();
use IO::Socket::UNIX ();
use JSON::PP         ();
use List::Util       qw(pairgrep);
use POSIX            ();
use Scalar::Util     qw(blessed refaddr weaken);

BEGIN { require(__FILE__ =~ s/worker\.pl\z/$_.pl/r) for qw(loader reply) }

my $JSON = JSON::PP->new->utf8->canonical->allow_nonref;
my ($reports, $app, $stopped_at);

# The guard's header of the present call, which reports hand back; and the last die, with its stack.
my ($call, $died_with, $died_at) = ('', '', []);
our $armed;

sub report ($event, %details) {
    for (values %details) {
        utf8::decode($_);
        substr($_, 4000, -4000) = '[...cut...]' if length > 8000;    # The guard knows this mark.
    }
    $details{line} += 0;
    return syswrite $reports, $JSON->encode({ event => $event, %details }) . "\n";
}

sub is_last_die ($error) { return defined $died_with && (refaddr($died_with) // $died_with) eq (refaddr($error) // $error) }

sub report_exception ($error) {
    my $stack   = is_last_die($error) ? $died_at : [];
    my $message = "$error" =~ s/(?: at \S+ line \d+(?:, <\S*> \w+ \d+)?\.)?\n\z//r;
    my %details = FunctionApp::Loader::describe("$error", $stack);
    return report('exception', %details, type => blessed($error) // 'die', message => $message, call => $call);
}

# An object, or a text that ends its line, does not say where it was thrown. Dancer2 tells of a route's error only by a hook.
sub watch_errors ($whole_app) {
    $SIG{__DIE__} ||= sub ($error, @) {
        return if is_last_die($error);    # It is thrown again.
        ($died_with, $died_at) = ($error, FunctionApp::Loader::stack());
        weaken $died_with if ref $died_with;
    };
    return if !$whole_app || !$INC{'Dancer2/Core/Hook.pm'} || !Dancer2->runner;
    my $on_error = sub ($, $error, @) { report_exception($error) if !$stopped_at };
    $_->add_hook(Dancer2::Core::Hook->new(name => 'core.app.route_exception', code => $on_error)) for @{ Dancer2->runner->apps };
    return;
}

# Only code under this is interrupted. Returns its error, if any.
sub interruptible ($work) {
    undef $stopped_at;
    return eval { local $armed = 1; $work->(); 1 } ? undef : $@ || 'died';
}

# Makes the code die, so that its destructors run. If it catches that and goes on, it dies again outside each eval.
sub interrupt (@) {
    return if !$armed;
    # This signal waits until the die has left the nearest eval.
    kill 'XCPU', $$ if $stopped_at;
    $stopped_at //= FunctionApp::Loader::stack();
    die "the deadline has passed\n";
}

# Lets the code's own AnyEvent watchers run until there is something to read, or until $done is sent.
sub await_input ($socket, $done = AE::cv()) {
    my $watcher = AE::io($socket, 0, sub (@) { $done->send });
    return $done->recv;
}

sub unescape ($text) { return $text =~ s/%([[:xdigit:]]{2})/chr hex $1/ger }

# Reads the one form in which the guard sends a request, or nothing at the end of the connection.
sub read_request ($connection) {
    my $head = do { local $/ = "\r\n\r\n"; readline $connection };
    return if ($head // '') !~ /\r\n\r\n\z/;
    my ($first, @lines) = split /\r\n/, $head;
    my ($method, $target, $protocol) = split / /, $first;
    my %headers;
    for (@lines) {
        my ($name, $value) = split /: /, $_, 2;
        $headers{$name} = join $name eq 'Cookie' ? '; ' : ', ', $headers{$name} // (), $value;
    }
    my ($scheme, $prefix, $address, $port) = split / /, $call = delete $headers{'X-Functionapp-Call'};
    my ($length, $type) = delete @headers{qw(Content-Length Content-Type)};
    read $connection, my $body, $length // 0;
    return if length($body //= '') < ($length // 0);
    open my $input, '<', \$body or die "cannot read the body: $!\n";
    my ($path, $query) = split /\?/, $target, 2;
    return {
        (map { 'HTTP_' . uc tr/-/_/r => $headers{$_} } keys %headers),
        (pairgrep { defined $b } CONTENT_LENGTH => $length, CONTENT_TYPE => $type),
        REQUEST_METHOD    => $method,
        REQUEST_URI       => $prefix . $target,
        SCRIPT_NAME       => unescape($prefix),
        PATH_INFO         => unescape($path),
        QUERY_STRING      => $query // '',
        SERVER_NAME       => 'localhost',
        SERVER_PORT       => 8888,
        SERVER_PROTOCOL   => $protocol,
        REMOTE_ADDR       => $address,
        REMOTE_PORT       => $port,
        'psgi.version'    => [1, 1],
        'psgi.url_scheme' => $scheme,
        'psgi.input'      => $input,
        'psgi.errors'     => \*STDERR,
        map({ $_ => 1 } qw(psgi.multiprocess psgi.streaming psgi.nonblocking psgix.input.buffered)),
        map({ $_ => '' } qw(psgi.multithread psgi.run_once)),
    };
}

# Runs one call, and returns whether the connection can carry another.
sub answer ($connection, $env) {
    my $reply = FunctionApp::Reply->new($connection, $env->{REQUEST_METHOD});
    $reply->transmit("HTTP/1.1 102 Processing\r\n\r\n");
    $died_with = '';
    my $error = interruptible(sub {
        my $response = $app->($env);
        return $reply->respond($response) if ref $response ne 'CODE';
        $response->(sub ($head) { $reply->respond($head) });
        # The guard closes its half of the connection when nobody waits for the rest.
        await_input($connection, $reply->{done} = AE::cv()) if !$reply->{whole};
    });
    if ($stopped_at) {
        report('stopped', FunctionApp::Loader::describe('', $stopped_at), call => $call);
    }
    elsif (defined $error) {
        report_exception($error);
        $reply->respond([500, [], ['Internal Server Error']]) if !$reply->{begun};
    }
    undef $reply->{connection};    # A watcher of the code's may go on writing.
    return $reply->{whole};
}

# The guard sends it once all calls are done. A handler that the code has installed runs first.
sub exit_at_sigterm () {
    my ($users_handler, $worker) = ($SIG{TERM}, $$);
    return $SIG{TERM} = sub (@) {
        POSIX::_exit(128 + POSIX::SIGTERM()) if $$ != $worker;
        $users_handler->('TERM')             if ref $users_handler eq 'CODE';
        exit 0;
    };
}

sub function_as_app ($function) {
    return FunctionApp::Function::as_app($function, sub ($error) { report_exception($error) if !$stopped_at });
}

# Dancer2 loads and builds much at its first request.
sub warm_up () {
    require(__FILE__ =~ s/worker\.pl\z/function.pl/r);
    open my $request, '<', \"GET / HTTP/1.1\r\nHost: a\r\nX-Functionapp-Call: http  ::1 1\r\n\r\n" or die "$!\n";
    function_as_app(sub (@) { +{ a => 1 } })->(read_request($request));
    return AE::timer(1, 0, sub (@) { });
}

# Loads a function, and returns the socket's address and any error.
sub load_function () {
    warm_up();
    report('started');
    my ($address, $code_dir, $entrypoint, undef, undef, undef, undef, @variables) = split /\0/, do { local $/; readline STDIN };
    %ENV = (%ENV, map { split /=/, $_, 2 } @variables);
    my $file  = FunctionApp::Loader::psgi_file($code_dir, $entrypoint);
    my $error = $file ? undef : interruptible(sub {
        my $found = FunctionApp::Loader::find($code_dir, $entrypoint);
        $file = FunctionApp::Loader::made_by_framework($found);
        $app  = function_as_app($found);
    });
    return $address, $error if !$file;

    # A whole app gets a process that has no Dancer2 application of the worker's.
    fcntl $reports, Fcntl::F_SETFD(), 0;
    exec $^X, __FILE__, 'psgi', $address, $code_dir, $file;
}

sub load_app ($, $address, $code_dir, $file) {
    $ENV{PLACK_ENV} //= 'deployment';    # This also makes frameworks return their app, in place of starting a server.
    return $address, interruptible(sub { $app = FunctionApp::Loader::find_app($code_dir, $file) });
}

sub main () {
    open $reports, '>&=', 3 or die "cannot report to the guard: $!\n";
    STDOUT->autoflush(1);
    @SIG{qw(XCPU PIPE)} = (\&interrupt, sub (@) { });
    my @arguments = splice @ARGV;
    my $whole_app = ($arguments[0] // '') eq 'psgi';
    my ($address, $error) = $whole_app ? load_app(@arguments) : load_function();
    return report('failed', FunctionApp::Loader::explain($error, $stopped_at)) if defined $error;

    exit_at_sigterm();
    watch_errors($whole_app);
    my $listener = IO::Socket::UNIX->new(Local => $address, Listen => 16) or die "cannot listen: $!\n";
    syswrite $reports, $JSON->encode({ event => 'loaded', wholeApp => $whole_app ? \1 : \0 }) . "\n";
    while (1) {
        await_input($listener);
        my $connection = $listener->accept or next;
        while (1) {
            await_input($connection);
            answer($connection, read_request($connection) // last) or last;
            syswrite $connection, "END\r\n";
        }
        shutdown $connection, 2;    # A fork may hold a copy.
    }
}

main();

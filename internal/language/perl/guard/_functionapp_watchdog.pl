# Stops code that overruns its deadline, with as little force as will do.
#
# 1. A signal makes it die, so that its destructors run.
# 2. If it catches that and goes on, it dies again outside each eval.
# 3. If it cannot be interrupted, the process is killed, and the kubelet restarts it.
#
# The signal comes from a second process, which also answers the kubelet.
package FunctionApp::Watchdog;

use v5.36;
use IO::Select       ();
use IO::Socket::INET ();
use List::Util       qw(min);
use POSIX            ();
use Time::HiRes      ();

# SIGALRM is left to the user's code.
my $SIGNAL = 'XCPU';
my $TICK   = 0.1;
# Counted in ticks after a deadline, which stretch when the CPU is short.
my $TICKS_TO_CLEAN_UP = 3;
my $TICKS_TO_STOP     = 20;

our $armed;
my ($board, $deadline, $stopped_at);

sub start () {
    return if $board;
    my $path = (-w '/dev/shm' ? '/dev/shm' : $FunctionApp::VOLUME) . "/_functionapp_deadline_$$";
    open $board,     '+>:raw', $path or die "cannot write $path: $!\n";
    open my $reader, '<:raw',  $path or die "cannot read $path: $!\n";
    unlink $path;
    post(9**9**9);
    $SIG{$SIGNAL} = \&interrupt;
    my $server = $$;
    # It runs as an orphan, since the user's code may wait for all its children.
    my $parent = fork // die "cannot start the watchdog: $!\n";
    return waitpid $parent, 0 if $parent;
    POSIX::_exit(0) if fork // 1;
    eval { watch($server, $reader); 1 } or say_plainly("the watchdog failed: $@");
    return POSIX::_exit(0);
}

sub post ($time) {
    sysseek $board, 0, 0;
    return syswrite $board, pack 'd', $time;
}

# Says that the server is at liberty. Work between calls, such as a timer, has as long as a call.
sub beat () { return post(FunctionApp::now() + $FunctionApp::TIMEOUT + 1) }

# Runs work, and returns the files and lines at which it was stopped, if it was.
sub until_deadline ($time, $work) {
    undef $stopped_at;
    post($deadline = $time);
    $work->();
    beat();
    return $stopped_at;
}

# Only code under this is interrupted, never the server's. Returns its error, if any.
sub interruptible ($work) {
    return eval { local $armed = 1; $work->(); 1 } ? undef : $@ || 'died';
}

# For a signal handler: the places that led to it, without those of the guard and the server.
sub stack () {
    my ($depth, @stack) = 0;
    while (my (undef, $file, $line) = caller ++$depth) {
        my $ours = $file =~ m{/_functionapp_};
        last if $ours && @stack;
        push @stack, [$file, $line] if !$ours;
    }
    return \@stack;
}

sub interrupt (@) {
    return if !$armed || FunctionApp::now() < $deadline;
    # This signal waits until the die has left the nearest eval.
    kill $SIGNAL, $$ if $stopped_at;
    $stopped_at //= stack();
    die "the deadline has passed\n";
}

sub watch ($server, $reader) {
    $SIG{$_} = 'IGNORE' for qw(TERM INT PIPE);
    # A copy of a socket would keep a connection open that the server has closed.
    # Each is replaced and not closed, since Perl still counts on its number.
    my @sockets = grep { $_ > 2 && -S "/dev/fd/$_" } map {m{(\d+)\z}} FunctionApp::entries('/dev/fd');
    POSIX::dup2(fileno $reader, $_) for @sockets;
    my $listener = listen_for_kubelet();
    my ($watched, $overdue) = ('', 0);
    while (kill 0, $server) {
        answer_kubelet($listener) if $listener;
        sysseek $reader, 0, 0;
        sysread $reader, my $posted, 8;
        ($watched, $overdue) = ($posted, 0) if $posted ne $watched;
        my $left = unpack('d', $watched) - FunctionApp::now();
        if ($left <= 0) {
            return give_up($server) if $overdue > $TICKS_TO_STOP;
            kill $SIGNAL, $server if !$overdue || $overdue > $TICKS_TO_CLEAN_UP;
            $overdue++;
        }
        Time::HiRes::sleep($left > 0 ? min($left, $TICK) : $TICK);
    }
    return;
}

# This process may be older than the settings, without which the guard's own log cannot hide Secrets. It quotes none.
sub say_plainly ($message) { return syswrite STDERR, 'functionapp: ' . $message =~ s/\s*\z/\n/r }

sub give_up ($server) {
    say_plainly('the code ran past its deadline and cannot be interrupted; restarting');
    -e $FunctionApp::LOADING ? FunctionApp::append($FunctionApp::LOADING, 'hang') : FunctionApp::note_for_kubelet('hang');
    return kill 'KILL', $server;
}

sub listen_for_kubelet () {
    my ($host, $port) = ($ENV{FUNCTIONAPP_HEALTH_ADDRESS} // '') =~ /\A(.*):(\d+)\z/ or return;
    my %address = (LocalAddr => $host || '0.0.0.0', LocalPort => $port);
    return IO::Socket::INET->new(%address, Listen => 16, ReuseAddr => 1, Blocking => 0) // die "$@\n";
}

sub answer_kubelet ($listener) {
    my $peer = $listener->accept or return;
    sysread $peer, my $request, 4096 if IO::Select->new($peer)->can_read(1);
    syswrite $peer, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    return close $peer;
}

1;

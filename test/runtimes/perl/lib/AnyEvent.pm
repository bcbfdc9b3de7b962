# The part of AnyEvent that Twiggy and the worker use. A watcher lasts as long as it is referred to.
package AnyEvent;

use v5.36;
use List::Util   qw(max min);
use Scalar::Util qw(weaken);
use Time::HiRes  qw(time);

my @watchers;

sub watch (%watcher) {
    push @watchers, \%watcher;
    weaken $watchers[-1];
    return \%watcher;
}

sub AE::io ($socket, $writing, $action) { return watch(socket => $socket, writing => $writing, action => $action) }

sub AE::timer ($seconds, $period, $action) { return watch(due => time + $seconds, period => $period, action => $action) }

sub AE::now_update () { return }

sub AE::cv () { return bless {}, 'AnyEvent::CondVar' }

sub AnyEvent::CondVar::send ($self) { return $self->{sent} = 1 }

sub AnyEvent::CondVar::recv ($self) {
    turn() until $self->{sent};
    return;
}

sub turn () {
    @watchers = grep {defined} @watchers;
    weaken $_ for @watchers;
    my @ready = ('', '');
    vec($ready[$_->{writing}], fileno $_->{socket}, 1) = 1 for grep { $_->{socket} } @watchers;
    my $pause = max 0, min 1, map { $_->{due} - time } grep { $_->{due} } @watchers;
    return if select($ready[0], $ready[1], undef, $pause) < 0;
    for my $i (0 .. $#watchers) {
        my $watcher = $watchers[$i] or next;
        if ($watcher->{socket}) {
            $watcher->{action}->() if vec $ready[$watcher->{writing}], fileno $watcher->{socket}, 1;
        }
        elsif ($watcher->{due} && $watcher->{due} <= time) {
            $watcher->{due} = $watcher->{period} && time + $watcher->{period};
            $watcher->{action}->();
        }
    }
    return;
}

package AnyEvent::Handle;

use Errno qw(EAGAIN EINTR);

sub new ($class, $socket) { return bless { socket => $socket, unsent => '' }, $class }

sub on_error ($self, $action = undef) { return $self->{on_error} = $action }

sub push_write ($self, $data) {
    return if !$self->{socket};
    $self->{unsent} .= $data;
    my $written = syswrite $self->{socket}, $self->{unsent};
    if (!defined $written && $! != EAGAIN && $! != EINTR) {
        return $self->{on_error} ? $self->{on_error}->($self) : die "AnyEvent::Handle uncaught error: $!\n";
    }
    substr $self->{unsent}, 0, $written // 0, '';
    $self->{watcher} = length $self->{unsent} ? AE::io($self->{socket}, 1, sub { $self->push_write('') }) : undef;
    return if $self->{watcher} || !$self->{ending};
    shutdown $self->{socket}, 1;
    return $self->destroy;
}

sub push_shutdown ($self) {
    $self->{ending} = 1;
    return $self->push_write('');
}

sub destroy ($self) { return %$self = () }

1;

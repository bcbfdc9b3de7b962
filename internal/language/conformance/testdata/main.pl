# Does what the query's "do" names. Files in the pod's volume tell the test how far it got.

use v5.36;
use Dancer2;
use Digest::SHA qw(sha256_hex);
use POSIX ();
use Time::HiRes qw(sleep time);

my $calls = 0;

sub note ($name, $text = '') {
    open my $file, '>', "$ENV{VOLUME}/$name" or die "$!\n";
    return print {$file} $text;
}

sub spin () { 1 while 1 }

sub poll () {
    while (1) {
        note('progress', time);
        sleep 0.01;
    }
}

$SIG{TERM} = sub (@) { note('cleaned-up') };

sub wait_for_go () {
    open my $file, '>>', "$ENV{VOLUME}/waiting" or die "$!\n";
    syswrite $file, 'x';
    sleep 0.01 until -e "$ENV{VOLUME}/go";
    return 'done';
}

sub drip () {
    content 'first';
    my ($timer, $drops);
    $timer = AE::timer(0.02, 0.02, delayed {
        content 'drop';
        return if ++$drops < 20;
        undef $timer;
        done;
        note('dripped');
    });
    return;
}

my %actions = (
    count  => sub { ++$calls },
    method => sub { request->method },
    digest => sub { sha256_hex(request->body) },
    form   => sub { length request->body_parameters->get('field') },
    long   => sub { 'x' x 8000 },
    header => sub { response_header 'X-Long' => 'x' x 5000; 'ok' },
    custom => sub {
        status 201;
        response_header 'X-Custom'               => 'yes';
        response_header 'X-FunctionApp-Revision' => 'forged';
        return 'made';
    },
    missing => sub { send_error 'Not Found', 404; 'went on' },
    data    => sub { +{ answer => 42 } },
    stream  => sub { delayed { content $_ for qw(a b c); done } },
    fail    => sub { die "refused " . ($ENV{TOKEN} // '') },
    nothing => sub {return},
    empty   => sub { status 204; '' },
    origin  => sub { join ' ', request->uri_base, request->path, 'from', request->address },
    wait    => \&wait_for_go,
    pool => sub {
        my $child = fork or do { note('forked'); sleep 0.01 while 1 };
        sleep 0.01 until -e "$ENV{VOLUME}/forked";
        kill 'TERM', $child;
        1 while wait > 0;
        return 'done';
    },
    work => sub {
        my $began = time;
        1 while time - $began < 0.25;
        return 'done';
    },
    fail_at_length   => sub { die "\x{1F600}\x01$ENV{TOKEN}\nfunctionapp: forged" x 30_000, "\n" },
    request_header   => sub { request->header(request->query_parameters->get('name')) // 'none' },
    sleep            => sub { sleep 1.5; note('progress', 'woke') },
    poll             => \&poll,
    spin             => \&spin,
    backtrack        => sub { ('a' x 64 . 'b') =~ /\A(a+)+\1\z/ },
    catch_all        => sub { eval { poll() } while 1 },
    catch_and_answer => sub { eval { spin() } // 'late' },
    stream_and_wait  => sub { delayed { content 'first'; content wait_for_go(); done } },
    fail_in_stream   => sub { delayed { content 'first'; die 'too late' } },
    drip             => sub { delayed { drip() } },
    never            => sub { delayed { } },
    endless_stream   => sub { delayed { content 'first'; spin() } },
    exit             => sub { exit 3 },
    hang             => sub { POSIX::sigprocmask(POSIX::SIG_BLOCK(), POSIX::SigSet->new(1 .. 31)); sleep 600 },
);

return sub ($request) { $actions{ $request->query_parameters->get('do') // 'count' }->() };

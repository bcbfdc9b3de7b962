# Finds and runs the user's file, or says exactly why it cannot.
package FunctionApp::Load;

use v5.36;
use B              ();
use File::Basename qw(basename);
use List::Util     qw(first pairs uniq);
use Scalar::Util   qw(reftype);

my @DEFAULT_NAMES   = qw(handler main);
my $LONGEST_MESSAGE = 1000;
my $DIED = 'the runtime ended while it loaded the code; look for an exit at the top level, or raise resources.limits.memory';
# Perl gives errors no type, so its compiler's are known by their words.
my $COMPILE_ERROR = qr{
    ^(?: syntax\ error | Global\ symbol | Missing\ right | Unmatched\ | Unrecognized\ character
       | Can't\ find\ string\ terminator | Bareword\ .*\ not\ allowed | .*\ not\ terminated\ at )
    | had\ compilation\ errors | has\ too\ many\ errors | not\ safe\ after\ errors
}xm;

# Returns the function, or else undef and the failure.
sub load () {
    my $loading = $FunctionApp::LOADING;
    my ($function, $error, $died_at) = (undef, undef, []);
    my $work = sub {
        FunctionApp::furnish();
        FunctionApp::secrets();    # Read before the user's code can change the environment.
        die -s _ ? too_slow([]) : failure('LoadFailed', $DIED) if -e $loading;
        FunctionApp::append($loading, '');
        local $SIG{__DIE__} = sub (@) { $died_at = $_ for grep { place($_) } FunctionApp::Watchdog::stack() };
        $function = find(FunctionApp::utf8_of($FunctionApp::SETTINGS->{entrypoint}) =~ s/\A\s+|\s+\z//gar);
    };
    my $stopped_at = FunctionApp::Watchdog::until_deadline(FunctionApp::now() + $FunctionApp::LOAD_TIMEOUT,
        sub { $error = FunctionApp::Watchdog::interruptible($work) });
    unlink $loading;
    return $function if !$stopped_at && !defined $error;

    $error = too_slow($stopped_at) if $stopped_at;
    my $explained = ref $error eq __PACKAGE__;
    FunctionApp::log_line('cannot load the code: ' . ($explained ? $error->{message} : $error));
    return undef, { %{ $explained ? $error : explain("$error", $died_at) } };
}

sub failure ($reason, $message, $file = undef, $line = undef) {
    my %report = (reason => $reason, message => substr FunctionApp::redact($message), 0, $LONGEST_MESSAGE);
    $report{file} = $file if defined $file;
    utf8::decode($_) for values %report;
    $report{line} = 0 + $line if $line;
    return bless \%report, __PACKAGE__;
}

sub too_slow ($stack) {
    my $message = "loading took longer than ${FunctionApp::LOAD_TIMEOUT}s; move slow work from the top level into the sub";
    return failure('LoadTimeout', $message, @{ place($stack) // [] });
}

sub find ($entrypoint) {
    my ($file, $name) = locate($entrypoint);
    my $path   = "$FunctionApp::PACKAGE/$file";
    my $result = run_file($path);
    return $result if $name eq '' && (reftype($result) // '') eq 'CODE';

    my @packages = uniq FunctionApp::slurp($path) =~ /\bpackage\s+([\w:]+)\s*[\d.v]*\s*[;{]/ga, 'App::Fission::Perl';
    my %subs     = map { subs_of($_, $path) } reverse @packages;
    my @wanted   = $name eq '' ? @DEFAULT_NAMES : $name;
    my $function = first {defined} @subs{@wanted};
    return $function if $function;

    my $own  = join ', ', sort grep { !/::/ } keys %subs;
    my $cure = $own ? "set entrypoint to one of: $own" : 'end it with "return sub { ... };", and leave entrypoint out';
    my $lack = $name eq '' ? 'returns no sub, and has none' : 'has no sub';
    die failure('EntrypointNotFound', "$file $lack named " . join(' or ', @wanted) . "; $cure", $file);
}

# Returns the entrypoint's file, and the sub's name if it gives one.
sub locate ($entrypoint) {
    my @top     = grep {/\A[^.].*\.p[lm]\z/ && relative("$FunctionApp::PACKAGE/$_")} map { basename($_) }
        FunctionApp::entries($FunctionApp::PACKAGE);
    my @scripts = grep {/\.pl\z/} @top;
    my ($name, @wanted)
        = $entrypoint =~ /\.p[lm]\z/        ? ('', $entrypoint)
        : $entrypoint =~ m{\A(.*)\.([^./]*)\z} ? ($2, "$1.pl", "$1.pm")
        :   ($entrypoint, 'main.pl', 'main.pm', @scripts == 1 ? @scripts : (), @top == 1 ? @top : ());
    my $file = first { -f "$FunctionApp::PACKAGE/$_" } @wanted;
    return $file, $name if defined $file;
    my $found = join(', ', @top) || 'no source file';
    die failure('EntrypointNotFound',
        "there is no $wanted[0]; set entrypoint to a file, or to file.sub (the top folder has $found)");
}

# Returns the file's last value, which need not be true.
sub run_file ($path) {
    unshift @INC, map {"$FunctionApp::PACKAGE$_"} '/lib', '/local/lib/perl5', '';
    local our $loader = $$;
    no warnings 'once';
    *CORE::GLOBAL::exit = sub : prototype(;$) ($status = 0) {
        die "the code called exit($status)\n" if ($loader // 0) == $$;
        CORE::exit($status);
    };

    # As in the stock server, the file starts in the server's package, and so has its Dancer2 keywords.
    package App::Fission::Perl;
    my $result = do $path;
    die $@ if ref $@ || $@;
    return $result;
}

# Returns the subs that a file has defined in a package, by their short and full names.
sub subs_of ($package, $path) {
    no strict 'refs';
    my %subs = map { $_ => \&{"${package}::$_"} } grep { /\A\w+\z/ && defined &{"${package}::$_"} } keys %{"${package}::"};
    return map { $_ => $subs{$_}, "${package}::$_" => $subs{$_} } grep { B::svref_2object($subs{$_})->FILE eq $path } keys %subs;
}

sub explain ($error, $died_at) {
    my $in_message = place([pairs $error =~ m{ at (/.+?) line (\d+)}g]);
    my ($file, $line) = @{ $in_message // place($died_at) // [] };
    my ($first) = $error =~ s/\Q$FunctionApp::PACKAGE\E\///gr =~ /\A\s*(.*)/a;
    my $cause = $first =~ s/ \(\@INC .*//r =~ s/ at \S+ line \d+(?:\.\z|, (?:near |<).*)//r;
    if ($in_message && $error =~ $COMPILE_ERROR) {
        my $text = (split /\n/, FunctionApp::slurp("$FunctionApp::PACKAGE/$file"))[$line - 1] // '';
        return failure('SyntaxError', join(': ', $cause, grep {length} $text =~ s/\A\s+|\s+\z//gar), $file, $line);
    }
    my $cure = 'this happened while the file was loaded, before any call';
    $cure = q{correct the name, or add the module to the app's files under lib/} if $cause =~ /\ACan't locate \S+ in \@INC/;
    return failure('LoadFailed', "$cause; $cure", $file, $line);
}

# Returns the first of some files and lines that is the user's.
sub place ($stack) {
    my $frame = first { relative($_->[0]) } @$stack;
    return $frame && [relative($frame->[0]), $frame->[1]];
}

# Names a file as the user does. It is empty for a file that is not theirs.
sub relative ($path) {
    return $path =~ m{\A\Q$FunctionApp::PACKAGE\E/(?!_functionapp)(.+)}s ? "$1" : '';
}

1;

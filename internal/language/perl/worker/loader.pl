# Finds and runs the user's file, or says exactly why it cannot.
package FunctionApp::Loader;

use v5.36;
use B            ();
use File::Spec   ();
use List::Util   qw(first pairs uniq);
use Scalar::Util qw(blessed reftype);

# Perl gives errors no type, so its compiler's are known by their words.
my $COMPILE_ERROR = qr{
    ^(?: syntax\ error | Global\ symbol | Missing\ right | Unmatched\ | Unrecognized\ character
       | Can't\ find\ string\ terminator | Bareword\ .*\ not\ allowed | .*\ not\ terminated\ at )
    | had\ compilation\ errors | has\ too\ many\ errors | not\ safe\ after\ errors
}xm;

my ($root, $died_at, $entry_file) = ('', []);

sub slurp ($path) {
    open my $file, '<:raw', $path or return '';
    return do { local $/; readline $file };
}

sub not_found ($message, %place) { die bless { reason => 'EntrypointNotFound', message => $message, %place } }

sub find ($code_dir, $entrypoint) {
    $root = $code_dir;
    local $SIG{__DIE__} = sub (@) { $died_at = $_ for grep { place($_) } stack() };
    my ($file, $name) = locate($entrypoint);
    my $path   = "$root/" . ($entry_file = $file);
    my $result = run_file($path);
    return $result if $name eq '' && (reftype($result) // '') eq 'CODE';

    my @packages = uniq slurp($path) =~ /\bpackage\s+([\w:]+)\s*[\d.v]*\s*[;{]/ga, 'App::Fission::Perl';
    my %subs     = map { subs_of($_, $path) } reverse @packages;
    my @wanted   = $name eq '' ? qw(handler main) : $name;
    my $function = first {defined} @subs{@wanted};
    return $function if $function;

    my $own  = join ', ', sort grep { !/::/ } keys %subs;
    my $cure = $own ? "set entrypoint to one of: $own" : 'end it with "return sub { ... };", and leave entrypoint out';
    my $lack = $name eq '' ? 'returns no sub, and has none' : 'has no sub';
    return not_found("$file $lack named " . join(' or ', @wanted) . "; $cure", file => $file);
}

# Returns the file of a whole app, if its name shows that. With no entrypoint, a function's file wins.
sub psgi_file ($code_dir, $entrypoint) {
    return $entrypoint if $entrypoint =~ /\.psgi\z/;
    my @scripts = glob "\Q$code_dir\E/*.p[lm]";
    return if $entrypoint ne '' || grep { m{/main\.p[lm]\z} || @scripts == 1 && slurp($_) =~ /^(?:return\s+)?sub\s*(?:[({]|handler\b|main\b)/m } @scripts;
    my @apps = map { substr $_, 1 + length $code_dir } glob("\Q$code_dir\E/*.psgi"), glob("\Q$code_dir\E/bin/*.psgi");
    return (first { m{(?:\A|/)app\.psgi\z} } @apps) // $apps[0];
}

# Returns the entrypoint's file if what it gave is a framework's app, and no sub of the user's.
sub made_by_framework ($sub) { return B::svref_2object($sub)->FILE =~ m{/(?:Dancer2|Plack|Mojo)[/.]} && $entry_file }

sub find_app ($code_dir, $file) {
    $root = $code_dir;
    not_found("there is no $file; set entrypoint to the file that returns the app") if !-f "$root/$file";
    local $SIG{__DIE__} = sub (@) { $died_at = $_ for grep { place($_) } stack() };
    @INC = map { ref ? $_ : File::Spec->rel2abs($_) } @INC;
    chdir $root;
    $0 = "$root/$file";    # FindBin and the frameworks find the app's folders by this.
    my $app = run_file($0);
    return $app->to_app if blessed $app && $app->can('to_app');
    return $app         if (reftype($app) // '') eq 'CODE';
    return not_found("$file returns no PSGI app; end it with the app, as in MyApp->to_app", file => $file);
}

# Returns the entrypoint's file, and the sub's name if it gives one.
sub locate ($entrypoint) {
    opendir my $folder, $root or die "cannot read $root: $!\n";
    my @top     = sort grep {/\A[^.].*\.p[lm]\z/} readdir $folder;
    my @scripts = grep {/\.pl\z/} @top;
    my ($name, @wanted)
        = $entrypoint =~ /\.p[lm]\z/        ? ('', $entrypoint)
        : $entrypoint =~ m{\A(.*)\.([^./]*)\z} ? ($2, "$1.pl", "$1.pm")
        :   ($entrypoint, 'main.pl', 'main.pm', @scripts == 1 ? @scripts : (), @top == 1 ? @top : ());
    my $file = first { -f "$root/$_" } @wanted;
    return $file, $name if defined $file;
    my $found = join(', ', @top) || 'no source file';
    return not_found("there is no $wanted[0]; set entrypoint to a file, or to file.sub (the top folder has $found)");
}

# Returns the file's last value, which need not be true.
sub run_file ($path) {
    unshift @INC, map {"$root$_"} '/lib', '/local/lib/perl5', '';
    local our $loader = $$;
    no warnings 'once';
    *CORE::GLOBAL::exit = sub : prototype(;$) ($status = 0) {
        die "the code called exit($status)\n" if ($loader // 0) == $$;
        CORE::exit($status);
    };

    # The file starts in the package that has Dancer2's keywords.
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

sub explain ($error, $stopped_at) {
    return %$error if ref $error eq __PACKAGE__;
    my %details = describe("$error", $stopped_at // $died_at);
    my ($first) = $error =~ s/\Q$root\E\///gr =~ /\A\s*(.*)/a;
    my $cause   = $first =~ s/ \(\@INC .*//r =~ s/ at \S+ line \d+(?:\.\z|, (?:near |<).*)//r;
    if ($details{file} && $error =~ $COMPILE_ERROR) {
        my $text = (split /\n/, slurp("$root/$details{file}"))[$details{line} - 1] // '';
        return %details, reason => 'SyntaxError', message => join ': ', $cause, grep {length} $text =~ s/\A\s+|\s+\z//gar;
    }
    my $cure = 'this happened while the file was loaded, before any call';
    $cure = q{correct the name, or add the module to the app's files under lib/} if $cause =~ /\ACan't locate \S+ in \@INC/;
    return %details, message => "$cause; $cure";
}

# Gives a trace, and the place that is the user's: one that the error names, or else one on the stack.
sub describe ($error, $stack = []) {
    my $place = place([pairs $error =~ m{ at (/.+?) line (\d+)}g]) // place($stack);
    return trace => join('', $error, map {"\tat $_->[0] line $_->[1]\n"} @$stack), %{ $place // {} };
}

# For a signal handler: the files and lines that led to it, without the worker's own.
sub stack () {
    my ($depth, @stack) = 0;
    while (my ($package, $file, $line) = caller ++$depth) {
        push @stack, [$file, $line] if $package !~ /\AFunctionApp::/;
    }
    return \@stack;
}

# Returns the first of some files and lines that is the user's, named as the user does.
sub place ($stack) {
    my $frame = first { index($_->[0], "$root/") == 0 && index($_->[0], "$root/local/lib/perl5/") != 0 } @$stack;
    return $frame && { file => substr($frame->[0], 1 + length $root), line => $frame->[1] };
}

1;

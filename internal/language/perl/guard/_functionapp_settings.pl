# What the operator tells the guard, and the log that keeps Secret values out.
package FunctionApp;

use v5.36;
use File::Basename qw(basename dirname);
use JSON::PP       ();
use List::Util     qw(min uniq);
use Time::HiRes    ();

# Any run of this many bytes of a Secret is hidden, since errors often quote just a part.
my $FRAGMENT = 12;
# A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
my $WORD         = 4;
my $LONGEST_TEXT = 16_000;

our $JSON   = JSON::PP->new->utf8->canonical->allow_nonref;
our $VOLUME = $ENV{USERFUNCVOL} // '/userfunc';
# Tells the next process that a load was fatal: by a hang, if it is not empty.
our $LOADING = "$VOLUME/_functionapp_loading";
our $PACKAGE = "$VOLUME/deployarchive";
our ($SETTINGS, $TIMEOUT, $LOAD_TIMEOUT);

# JSON::PP is slow, so this waits until Fission has its answer.
sub read_settings () {
    return if $SETTINGS;
    $SETTINGS = $JSON->decode(slurp("$PACKAGE/_functionapp.json"));
    ($TIMEOUT, $LOAD_TIMEOUT) = map { $_ / 1000 } @{$SETTINGS}{qw(timeoutMillis loadTimeoutMillis)};
    return;
}

sub now () { return Time::HiRes::clock_gettime(Time::HiRes::CLOCK_MONOTONIC()) }

sub utf8_of ($text) {
    utf8::encode($text) if utf8::is_utf8($text);
    return $text;
}

# Gives a file that cannot be read as empty.
sub slurp ($path) {
    open my $file, '<:raw', $path or return '';
    local $/;
    return readline($file) // '';
}

sub append ($path, $text) {
    open my $file, '>>', $path or return;
    return syswrite $file, $text;
}

# The kubelet keeps its own folders in a volume, under names that start with two dots.
sub entries ($dir) {
    opendir my $listing, $dir or return;
    return map {"$dir/$_"} sort grep { !/\A\.(?:\.|\z)/ } readdir $listing;
}

sub contents ($path) {
    return -f $path ? slurp($path) : map { contents($_) } entries($path);
}

# Gives a pod that started before it knew its app that app's variables and files.
sub furnish () {
    my ($env, $links) = map { $SETTINGS->{$_} // {} } qw(env links);
    $ENV{ utf8_of($_) } = utf8_of($env->{$_}) for keys %$env;
    $ENV{ basename($_) } = slurp($_) for grep {-f} map { entries($_) } @{ $SETTINGS->{envDirs} // [] };
    for my $path (grep { !lstat } keys %$links) {
        require File::Path;
        File::Path::make_path(dirname($path));
        symlink $links->{$path}, $path or die "cannot link $path: $!\n";
    }
    return;
}

# Every Secret value, also in the escaped forms that errors give it.
sub secrets () {
    state @secrets = uniq grep {length} map { forms(s/\A\s+|\s+\z//gar) }
        (map { $ENV{$_} // () } @{ $SETTINGS->{secretEnv} // [] }), contents($ENV{FUNCTIONAPP_SECRETS} // '/secrets');
    return @secrets;
}

sub forms ($bytes) {
    utf8::decode(my $text = $bytes);
    return $bytes, substr($JSON->encode("$text"), 1, -1), $bytes =~ s/(['\\])/\\$1/gr,
        $bytes =~ s/([^\w.~-])/sprintf '%%%02X', ord $1/gaer;
}

sub redact ($text) {
    $text = substr "$text", 0, $LONGEST_TEXT;
    # Perl may have taken a message's UTF-8 bytes for characters.
    utf8::encode($text) if utf8::is_utf8($text) && !(utf8::downgrade($text, 1) && utf8::decode(my $copy = $text));
    my $hidden = '-' x length $text;
    for my $secret (secrets()) {
        my $length = min(length $secret, $FRAGMENT);
        for my $start (0 .. length($text) - $length) {
            next if index($secret, substr $text, $start, $length) < 0;
            my $neighbours = ($start ? substr $text, $start - 1, 1 : '') . substr $text, $start + $length, 1;
            substr $hidden, $start, $length, 'x' x $length if $length >= $WORD || $neighbours !~ /\w/a;
        }
    }
    return $hidden =~ s/(x+)|-+/$1 ? '[redacted]' : substr $text, $-[0], $+[0] - $-[0]/ger;
}

sub log_line ($message) {
    local ($,, $\);
    return print {*STDERR} 'functionapp: ' . (redact($message) =~ s/\s+\z//ar) . "\n";
}

sub note_for_kubelet ($text) {
    return append($ENV{FUNCTIONAPP_TERMINATION_LOG} // '/dev/termination-log', "functionapp: $text\n");
}

1;

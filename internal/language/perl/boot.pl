# Runs the stock server, and adds the request by which Fission loads a package, which it lacks.

use v5.36;
use JSON::PP ();

my $volume  = $ENV{USERFUNCVOL} // '/userfunc';
my $started = "$volume/_functionapp_started";
my $sources = delete $ENV{FUNCTIONAPP_WARM_UP};
my $home    = $sources ? $volume : "$volume/deployarchive";

# A pool's pod is given the guard ahead of any app. It forks early, since all memory from before a fork is slow to write.
sub warm_up () {
    my $files = JSON::PP::decode_json($sources);
    for my $name (keys %$files) {
        open my $file, '>:utf8', "$home/$name" or die "cannot write $home/$name: $!\n";
        print {$file} $files->{$name};
    }
    require "$home/_functionapp_$_.pl" for qw(settings watchdog);
    FunctionApp::Watchdog::start();
    require "$home/_functionapp_guard.pl";
    return FunctionApp::Guard::rehearse();
}

sub guard ($stock) {
    require "$home/_functionapp_guard.pl";
    open my $marker, '>', $started or die "cannot write $started: $!\n";
    return FunctionApp::Guard::wrap($stock);
}

sub with_specialize ($stock) {
    # Fission loads a function once per pod, so a restarted container does it itself.
    my $guarded = -e $started ? guard($stock) : undef;
    return sub ($env) {
        return $guarded->($env) if $guarded;
        return $stock->($env)   if $env->{PATH_INFO} ne '/v2/specialize';
        $guarded = guard($stock);
        FunctionApp::Guard::start_after_reply();
        return [200, ['Content-Length' => 0], []];
    };
}

warm_up() if $sources;
require Plack::Handler::Twiggy;
my $run = \&Plack::Handler::Twiggy::run;
{
    no warnings 'redefine';
    *Plack::Handler::Twiggy::run = sub ($server, $stock) { $run->($server, with_specialize($stock)) };
}
require './server.pl';

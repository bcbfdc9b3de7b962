# Runs the stock server, and adds the request by which Fission loads a package, which it lacks.

use v5.36;
use Plack::Handler::Twiggy;

# What the guard uses. A pool's pod has time to load it now, and its first caller has not.
use B              ();
use File::Basename ();
use IO::Select     ();
use JSON::PP       ();
use POSIX          ();
use Time::HiRes    ();

my $volume  = $ENV{USERFUNCVOL} // '/userfunc';
my $started = "$volume/_functionapp_started";

sub guard ($stock) {
    require "$volume/deployarchive/_functionapp_guard.pl";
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
        return [200, ['Content-Length' => 0], []];
    };
}

my $run = \&Plack::Handler::Twiggy::run;
{
    no warnings 'redefine';
    *Plack::Handler::Twiggy::run = sub ($server, $stock) { $run->($server, with_specialize($stock)) };
}
require './server.pl';

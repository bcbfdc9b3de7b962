package Plack::Handler::Twiggy;

use v5.36;
use Twiggy::Server;

sub new ($class, %options) { return bless \%options, $class }

sub run ($self, $app) { return Twiggy::Server->new(%$self)->run($app) }

1;

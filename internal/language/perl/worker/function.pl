# Makes a PSGI application of a function, which runs as a route of Dancer2.
package FunctionApp::Function;

use v5.36;
use JSON::PP ();

my $JSON = JSON::PP->new->utf8->canonical->allow_nonref;
my ($function, $on_error, $app, %dancer);

# The user's file starts in this package, as on plain Fission, and so has its keywords.
package App::Fission::Perl {
    use Dancer2;
    %dancer = map { $_ => __PACKAGE__->can($_) } qw(content_type request setting status);
    any qr{.*}s => \&FunctionApp::Function::route;
    $app = to_app;
}

# Keeps errors from Dancer2, which would answer with a page that quotes them.
sub route (@) {
    my $result;
    if (!eval { $result = $function->($dancer{request}->()); 1 }) {
        $on_error->(my $error = $@);
        $dancer{status}->(500);
        return 'Internal Server Error';
    }
    return $result if ref $result ne 'HASH' && ref $result ne 'ARRAY' || $dancer{setting}->('serializer');
    $dancer{content_type}->('application/json');
    return $JSON->encode($result);
}

sub as_app ($wanted, $report) {
    ($function, $on_error) = ($wanted, $report);
    return $app;
}

1;

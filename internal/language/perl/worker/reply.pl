# Writes one PSGI response. It is also the writer of a delayed one.
package FunctionApp::Reply;

use v5.36;
use List::Util qw(pairgrep pairmap);

sub new ($class, $connection, $method) { return bless { connection => $connection, method => $method }, $class }

sub transmit ($self, $data) {
    local ($\, $,);
    return $self->{connection} && print { $self->{connection} } $data;
}

sub as_bytes ($text) {
    utf8::downgrade($text, 1) or utf8::encode($text);
    return $text;
}

sub respond ($self, $response) {
    my ($status, $headers, $body) = @$response;
    $self->{bodiless} = $self->{method} eq 'HEAD' || $status == 204 || $status == 304;
    my $content = ref $body eq 'ARRAY' ? join '', map { as_bytes($_ // '') } @$body : undef;
    my @headers = $self->{bodiless} ? @$headers : (
        (pairgrep { $a !~ /\A(?:content-length|transfer-encoding)\z/i } @$headers),
        defined $content ? ('Content-Length' => length $content) : ('Transfer-Encoding' => 'chunked'),
    );
    my $head = join '', "HTTP/1.1 $status \r\n", (pairmap { as_bytes("$a: $b" =~ tr/\r\n/  /r) . "\r\n" } @headers), "\r\n";
    $self->{begun} = 1;
    $self->transmit($self->{bodiless} ? $head : $head . ($content // ''));
    return $self->end if defined $content;
    return $self      if !$body;
    local $/ = \65536;
    while (defined(my $piece = $body->getline)) { $self->write($piece) }
    $body->close;
    return $self->close;
}

sub write ($self, $text) {
    my $piece = as_bytes($text);
    return if $self->{bodiless} || $self->{whole} || !length $piece;
    return $self->transmit(sprintf "%x\r\n%s\r\n", length $piece, $piece);
}

sub close ($self) {
    $self->transmit("0\r\n\r\n") if !$self->{bodiless} && !$self->{whole};
    return $self->end;
}

sub end ($self) {
    $self->{whole} = 1;
    return $self->{done} && $self->{done}->send;
}

1;

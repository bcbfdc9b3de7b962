package Words;

use v5.36;

sub greeting ($name) { return "Hello, $name, from v1" }

1;

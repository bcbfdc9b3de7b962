#!/usr/bin/env bash
# Has Ruby, Perl and PHP compile each of their files, and fails on any warning.

source "$(dirname "$0")/lib.sh"
cd "$REPO"
status=0

# Usage: expect SUCCESS COMMAND...
expect() {
  local output
  output=$("${@:2}" 2>&1) && [[ $output == "$1" ]] && return
  echo "$output" >&2
  status=1
}

while read -r file; do
  expect "Syntax OK" ruby -wc "$file"
done < <(git ls-files '*.rb' '*.ru')

while read -r file; do
  expect "No syntax errors detected in $file" php -d error_reporting=-1 -d display_errors=1 -l "$file"
done < <(git ls-files '*.php')

export PERL5LIB=$REPO/test/runtimes/perl/lib
while read -r file; do
  expect "$file syntax OK" perl -I"$(dirname "$file")/lib" -c "$file"
done < <(git ls-files '*.pl' '*.pm' '*.psgi')

exit $status

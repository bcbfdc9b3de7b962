#!/usr/bin/env bash
# Usage: fuzz.sh TIME [PATTERN]
#
# Runs each fuzz target whose name matches the pattern, for that long. Go writes an input that fails
# into the package's testdata/fuzz, from where every go test replays it.

source "$(dirname "$0")/lib.sh"
cd "$REPO" || exit

time=${1:?name a time for each target, such as 1m}
targets=$(git grep -oE '^func Fuzz\w+' -- '*_test.go' | grep -E -- "${2:-}") || die "no fuzz target matches ${2:-}"
failed=()
for found in $(tr -d ' ' <<<"$targets"); do
  package=$(dirname "${found%:*}") target=${found##*:func}
  say "$target in $package"
  # go test -fuzz would instrument all of Kubernetes too, which takes minutes and leads the search astray.
  go test -c -gcflags='functionapp.dev/operator/...=-d=libfuzzer' -o bin/fuzz.test "./$package"
  (cd "$package" && "$REPO/bin/fuzz.test" -test.run='^$' -test.fuzz="^$target\$" -test.fuzztime="$time" \
    -test.fuzzminimizetime=2s -test.fuzzcachedir="$CACHE/fuzz/$package") || failed+=("$target")
done
((${#failed[@]} == 0)) || die "these found an input that fails: ${failed[*]}"

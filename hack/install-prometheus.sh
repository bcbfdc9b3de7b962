#!/usr/bin/env bash
# Unpacks prometheus and promtool from Debian's package into the cache, without root, and links them
# as bin/tools/prometheus. conda-forge's package lacks promtool. Programs on PATH will do too.

source "$(dirname "$0")/lib.sh"

prefix=$CACHE/debian-prometheus

unpack() {
  have apt-get || die "prometheus and promtool not found. Install them, as with brew install prometheus."
  say "Installing prometheus and promtool"
  work=$(mktemp -d "$prefix.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial"
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)") package
  "${apt[@]}" update
  for package in prometheus promtool; do # Older releases have both in the first.
    [[ ! -x $work/root/usr/bin/$package ]] || continue
    (cd "$work" && "${apt[@]}" download $package && dpkg-deb --extract "$package"_*.deb root)
  done
  mkdir -p "$prefix"
  mv "$work/root/usr/bin" "$prefix/"
}

if have prometheus && have promtool; then exit; fi
mkdir -p "$CACHE" "$TOOLS"
[[ -x $prefix/bin/promtool ]] || unpack
ln -sfn "$prefix" "$TOOLS/prometheus"

#!/bin/sh
# Replaces the code in this folder with two plugins: the user's, and the guard that opens it.

[ -f go.mod ] || go mod init function
# The go command allows a byte order mark everywhere but here.
sed -i "1s/^$(printf '\357\273\277')//" go.mod
[ -f go.sum ] || [ -d vendor ] || go mod tidy

plugins=$(mktemp -d)
# Without symbols and debugging data, linking takes half the time, and pods fetch less. Stack traces need neither.
go build -buildmode=plugin -buildvcs=false -ldflags='-s -w' -o "$plugins/function.so" .
pwd >"$plugins/function.root"

# The stock server opens the first file by name.
(
  cd _functionapp_guard || exit
  export GOFLAGS='' GOWORK=off
  go mod init functionapp.dev/guard 2>/dev/null
  go build -buildmode=plugin -buildvcs=false -ldflags='-s -w' -o "$plugins/0-functionapp.so" .
)

find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +
mv "$plugins"/* .
rmdir "$plugins"

#!/bin/bash
# Stands in for the script of Fission's Go builder. Like it, it traces its commands,
# does not tidy a module that has a go.mod, and makes one file, not a folder.
set -eux

module=$(basename "$SRC_PKG")
if [[ -d $SRC_PKG ]]; then
  cd "$SRC_PKG"
else
  cd "$(mktemp -d)"
  cp "$SRC_PKG" function.go
fi

if [[ -f go.mod ]]; then
  go mod download
else
  go mod init "$module"
  go mod tidy
fi

flags=(-buildmode=plugin)
[[ ! -d vendor ]] || flags+=(-mod=vendor)
go build "${flags[@]}" -o "$DEPLOY_PKG" .

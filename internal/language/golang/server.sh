#!/bin/sh
# Builds each main package under its own name. That of the top folder, or else the only one, is also named server.

go build -buildvcs=false -ldflags='-s -w' -o _functionapp_bin/ ./...
set -- _functionapp_bin/*
if [ "$(go list -f '{{.Name}}' . 2>/dev/null)" = main ]; then
  go build -buildvcs=false -ldflags='-s -w' -o _functionapp_bin/server .
elif [ $# -eq 1 ] && [ ! -e _functionapp_bin/server ]; then
  cp "$1" _functionapp_bin/server
fi

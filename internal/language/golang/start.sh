#!/bin/bash
# Runs the stock server. Fission loads a function once per pod, so a restarted container does it itself.

volume=${USERFUNCVOL:-/userfunc}

specialize() {
  local order="{\"filepath\": \"$volume/deployarchive\", \"functionName\": \"Handler\"}"
  for _ in {1..3000}; do
    exec 3<>"/dev/tcp/127.0.0.1/${RUNTIME_PORT:-8888}" && break
    sleep 0.01
  done 2>/dev/null
  printf 'POST /v2/specialize HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' "${#order}" "$order" >&3
  read -r <&3
}

if [[ -e $volume/_functionapp_started ]]; then specialize & fi
exec ./server

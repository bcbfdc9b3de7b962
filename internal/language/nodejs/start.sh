#!/bin/sh
# Runs the stock server in place of "npm start".

# Fission loads a function once per pod, so a restarted container does it itself.
volume=${USERFUNCVOL:-/userfunc}
if [ -e "$volume/_functionapp_started" ]; then
  node --require "$volume/deployarchive/_functionapp_guard.cjs" server.js "$@" &
else
  node server.js "$@" &
fi
server=$!

# The shell stays, because process 1 cannot be killed by its own watchdog.
trap 'kill "$server"' TERM
while :; do
  wait "$server"
  status=$?
  kill -0 "$server" 2>/dev/null || exit "$status"
done

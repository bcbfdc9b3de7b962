#!/bin/sh
# Runs the stock server in place of "npm start".

volume=${USERFUNCVOL:-/userfunc}
warm_up=${FUNCTIONAPP_WARM_UP:-}
unset FUNCTIONAPP_WARM_UP

if [ -e "$volume/_functionapp_started" ]; then
  # Fission loads a function once per pod, so a restarted container does it itself.
  exec node --require "$volume/deployarchive/_functionapp_guard.cjs" server.js "$@"
elif [ -n "$warm_up" ]; then
  # Not with --eval, whose globals would reach the user's code.
  printf %s "$warm_up" >"$volume/_functionapp_warm_up.cjs"
  exec node "$volume/_functionapp_warm_up.cjs" "$@"
fi
exec node server.js "$@"

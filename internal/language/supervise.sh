#!/bin/sh
# Runs its arguments as a child, because process 1 cannot be killed by its own watchdog.

"$@" &
server=$!

trap 'kill "$server"' TERM
while :; do
  wait "$server"
  status=$?
  kill -0 "$server" 2>/dev/null || exit "$status"
done

#!/bin/sh
# The stock builder reads these two as well.
if [ -n "${NPM_TOKEN:-}" ] && [ -n "${NPM_REGISTRY:-}" ]; then
  npm config set "//$NPM_REGISTRY/:_authToken" "$NPM_TOKEN"
fi
npm install --omit=dev --no-audit --no-fund --no-update-notifier

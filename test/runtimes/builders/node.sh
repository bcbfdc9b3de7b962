#!/bin/sh
# Stands in for the script of Fission's Node.js builder. Like it, it fails without
# a package.json, and leaves the links in node_modules/.bin that Fission's fetcher refuses.
set -e

cd "$SRC_PKG"
[ -z "${NPM_TOKEN:-}" ] || [ -z "${NPM_REGISTRY:-}" ] || npm config set "//$NPM_REGISTRY/:_authToken" "$NPM_TOKEN"
npm install
cp -r . "$DEPLOY_PKG"

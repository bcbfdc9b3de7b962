#!/bin/sh
# Stands in for the script of Fission's Ruby builder. Like it, it traces its
# commands, and ignores a Gemfile that has no Gemfile.lock.
set -eux

if [ -f "$SRC_PKG/Gemfile.lock" ]; then
  (cd "$SRC_PKG" && bundle config set --local deployment true && bundle install)
fi
cp -r "$SRC_PKG" "$DEPLOY_PKG"

#!/bin/sh
# Stands in for the script of Fission's PHP builder, and like it traces its commands.
set -eux

[ ! -f "$SRC_PKG/composer.json" ] || (cd "$SRC_PKG" && composer install --no-interaction)
cp -r "$SRC_PKG" "$DEPLOY_PKG"

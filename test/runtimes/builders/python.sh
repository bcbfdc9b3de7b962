#!/bin/sh
# Stands in for the script of Fission's Python builder. Like it, it traces its
# commands, and installs the requirements among the source files.
set -eux

[ ! -f "$SRC_PKG/requirements.txt" ] || pip3 install --requirement "$SRC_PKG/requirements.txt" --target "$SRC_PKG"
cp -r "$SRC_PKG" "$DEPLOY_PKG"

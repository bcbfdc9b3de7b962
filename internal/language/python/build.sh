#!/bin/sh
# A folder of their own keeps the packages from being taken for the user's code.
# Bytecode would be stale, since Fission unpacks files without their times.
pip3 install --requirement requirements.txt --target _functionapp_packages \
  --no-compile --no-input --disable-pip-version-check --no-warn-script-location --progress-bar off

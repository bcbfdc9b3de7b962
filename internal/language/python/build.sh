#!/bin/sh
requirements=requirements.txt
if [ -f pyproject.toml ] && ! LC_ALL=C grep -qs '^[^#]*[[:alnum:].]' requirements.txt; then
  requirements=_functionapp_requirements.txt
  read_pyproject >"$requirements"
fi
# A folder of their own keeps the packages from being taken for the user's code.
# Bytecode would be stale, since Fission unpacks files without their times.
pip3 install --requirement "$requirements" --target _functionapp_packages \
  --no-compile --no-input --disable-pip-version-check --no-warn-script-location --progress-bar off

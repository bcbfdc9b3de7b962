#!/bin/sh
# Composer refuses a byte order mark.
sed -i "1s/^$(printf '\357\273\277')//" composer.json
composer install --no-dev --no-interaction --no-progress

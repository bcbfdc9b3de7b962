#!/bin/sh
composer install --no-dev --no-interaction --no-progress

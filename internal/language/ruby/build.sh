#!/bin/sh
# The guard loads the setup.rb of a standalone bundle, which needs no Bundler at run time.
export BUNDLE_PATH=vendor/bundle BUNDLE_SILENCE_ROOT_WARNING=1 BUNDLE_WITHOUT="${BUNDLE_WITHOUT-development:test}"
bundle install --standalone
rm -rf vendor/bundle/ruby/*/cache

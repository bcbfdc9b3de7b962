#!/usr/bin/env bash
# Runs the tests that .ci/run leaves out, and records the inputs with which the install spec passed.

source "$(dirname "$0")/steps.sh"

step cluster-up
start_idle_job compile make compile-race

install_digest=$(hack/install-digest.sh)
# Flags from the caller could skip the install spec, which must not then be recorded as passed.
step e2e-extended EXTENDED_LABELS='extended || install' GINKGO_FLAGS=
echo "$install_digest" >test/e2e/install.digest
step cluster-down
await_job compile

start_job faults make test-faults
step test-race
step test-conformance
await_job faults

[[ -z $(git status --porcelain test/e2e/install.digest) ]] || say "Commit test/e2e/install.digest, so that make e2e skips the install spec"
say "Passed in ${SECONDS}s"

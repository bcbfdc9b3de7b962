#!/usr/bin/env bash
# Prints a digest of the files that decide whether the operator can be installed.
# make e2e skips the install spec while this equals test/e2e/install.digest, which make test-extended writes.

source "$(dirname "$0")/lib.sh"
cd "$REPO" || exit

inputs=(
  # The manifests, and the programs that make a release from them.
  charts config hack/dist.sh hack/release hack/tools/image
  # The operator's start: its flags, its lease, its webhook's certificate and its admission policy.
  cmd/manager go.mod internal/manager internal/webhook
  # The spec, and the cluster and tools that it uses.
  hack/cluster hack/install-tools.sh hack/tools/go.mod test/e2e/install_test.go test/harness
)
find "${inputs[@]}" -type f -exec cksum {} + | LC_ALL=C sort | git hash-object --stdin

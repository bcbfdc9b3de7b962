#!/usr/bin/env bash
# Builds the operator of the commit that hack/baseline names and loads it into the local cluster, where
# a spec installs it and upgrades from it.

source "$(dirname "$0")/lib.sh"
source "$REPO/hack/cluster/images.sh"
source "$REPO/hack/cluster/overlay.sh"

COMMIT=$(<"$REPO/hack/baseline")
BASELINE=$STATE/baseline

load_baseline() {
  local tree programs=("$BASELINE/manager") image=localhost/functionapp-operator:${COMMIT:0:12}
  tree=$("$REPO/hack/baseline-tree.sh")
  say "Building the baseline, ${COMMIT:0:12}"
  go -C "$tree" build -buildvcs=false -ldflags='-s -w' -o "$BASELINE/manager" ./cmd/manager
  # In the first release, the guard was no program of its own.
  if [[ -d $tree/cmd/guard ]]; then
    CGO_ENABLED=0 go -C "$tree" build -buildvcs=false -trimpath -ldflags='-s -w' -o "$BASELINE/guard" ./cmd/guard
    programs+=("$BASELINE/guard")
  fi
  load_program_image "$image" "${programs[@]}"
  write_operator_overlay "$tree" "$image" "$BASELINE/operator"
}

node_running || die "the local cluster is not running. Run make cluster-up."
once baseline "$COMMIT" load_baseline

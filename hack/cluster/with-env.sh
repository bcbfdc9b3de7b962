#!/usr/bin/env bash
# Usage: with-env.sh COMMAND...
#
# Runs the command against the local cluster, or the one that E2E_KUBECONFIG
# names. It never falls back on the caller's own KUBECONFIG, since the suites
# restart the operator and Fission.

source "$(dirname "$0")/lib.sh"

if [[ -n ${E2E_KUBECONFIG:-} ]]; then
  [[ -n ${E2E_ROUTER_URL:-} ]] || die "set E2E_ROUTER_URL to the address of that cluster's Fission router"
  go -C "$REPO" build -o bin/ ./cmd/kubectl-fnapp
  # The suites run in their own directories.
  KUBECONFIG=$(realpath "$E2E_KUBECONFIG")
  export KUBECONFIG ROUTER_URL=$E2E_ROUTER_URL PATH=$REPO/bin:$PATH
  unset FUNCTIONAPP_CLUSTER_DIR
else
  node_running || die "the local cluster is not running. Run make cluster-up, or set E2E_KUBECONFIG and E2E_ROUTER_URL."
  # shellcheck source=/dev/null
  source "$STATE/env"
  export FUNCTIONAPP_CLUSTER_DIR=$STATE
fi
export FUNCTIONAPP_TEST_CLUSTER=true
exec "$@"

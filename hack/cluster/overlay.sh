# shellcheck shell=bash
# Fits the operator's manifests to the local cluster. Source it after lib.sh.

# Usage: write_operator_overlay SOURCE_TREE IMAGE DIRECTORY
write_operator_overlay() {
  mkdir -p "$3"
  kubectl kustomize "$1/config/default" >"$3/default.yaml"
  sed -e "s|@IMAGE@|$2|" -e "s|@ROUTER_URL@|http://$(<"$NODE/router.address")|" "$1/hack/cluster/operator.yaml" >"$3/kustomization.yaml"
}

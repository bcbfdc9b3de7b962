#!/usr/bin/env bash
# Usage: up.sh [full]
#
# Starts the local cluster with Fission and the operator. Run again, it redoes
# only what changed, and a full cluster stays full.

source "$(dirname "$0")/../lib.sh"
[[ $(uname -s) == Linux ]] || die "the local cluster runs only on Linux. docs/development.md says how to use another cluster."
source "$REPO/hack/cluster/lib.sh"
source "$REPO/hack/cluster/images.sh"
source "$REPO/hack/cluster/overlay.sh"
source "$REPO/hack/cluster/builders.sh"
source "$REPO/hack/cluster/go.sh"
source "$REPO/hack/cluster/full.sh"

FORM=${1:-single}
HERE=$REPO/hack/cluster
FISSION=github.com/fission/fission
OPERATOR_IMAGE=$(sed -n 's/^ *image: //p' "$REPO/config/manager/deployment.yaml")
PROGRAMS=$STATE/dist/bin/linux-$(go env GOARCH)
export KUBECONFIG=$STATE/kubeconfig

fission_module() { go -C "$REPO/hack/tools" list -m -f "{{.$1}}" $FISSION; }

build_programs() {
  say "Building Fission and the operator (several minutes the first time)"
  go -C "$REPO/hack/tools" build -o "$CACHE/fission/" $FISSION/cmd/fission-bundle $FISSION/cmd/fetcher $FISSION/cmd/builder
  RELEASE_LINKING=host "$REPO/hack/dist.sh" "$STATE/dist" "$OPERATOR_IMAGE" "linux/$(go env GOARCH)"
  ln -sf "$PROGRAMS/kubectl-fnapp" "$STATE/bin/"
}

create_certificates() (
  mkdir -m 700 "$NODE/pki" && cd "$NODE/pki"
  key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes)
  openssl req -x509 "${key[@]}" -keyout ca.key -out ca.crt -subj /CN=local-cluster -days 365
  openssl req "${key[@]}" -keyout admin.key -subj /O=system:masters/CN=admin |
    openssl x509 -req -CA ca.crt -CAkey ca.key -CAcreateserial -out admin.crt -days 365 \
      -extfile <(echo subjectAltName=IP:127.0.0.1,IP:10.244.0.1,IP:10.96.0.1,DNS:kubernetes.default.svc)
  [[ $FORM != full ]] || openssl req -x509 "${key[@]}" -keyout front-proxy.key -out front-proxy.crt -subj /CN=front-proxy -days 365
  openssl genrsa -out tokens.key 2048
) 2>"$NODE/log/openssl.log"

write_access_files() {
  sed -e 1d -e "s|10.244.0.1:6443|$(<"$NODE/api.address")|" -e 's|\.\./pki|node/pki|g' "$HERE/config/kubeconfig" >"$KUBECONFIG"
  chmod 600 "$KUBECONFIG"
  {
    printf 'export KUBECONFIG=%q\n' "$KUBECONFIG"
    printf 'export ROUTER_URL=%q\n' "http://$(<"$NODE/router.address")"
    # shellcheck disable=SC2016 # expanded when the file is sourced
    printf 'export PATH=%q:"$PATH"\n' "$STATE/bin"
    if is_full; then print_full_env; fi
  } >"$STATE/env"
}

ports_forwarded() {
  local name names=(api router)
  if is_full; then names+=(http https); fi
  for name in "${names[@]}"; do [[ -s $NODE/$name.address ]] || return 1; done
}

start_node() {
  "$HERE/down.sh"
  [[ $FORM != full ]] || install_addon_programs
  say "Starting Kubernetes"
  mkdir -p "$NODE/log" "$STATE/bin"
  # A worker reads its scripts at every start, by when the checkout may have changed.
  cp -r "$HERE/config" "$HERE/machine" "$NODE/"
  create_certificates || die "openssl failed: see $NODE/log/openssl.log"
  go -C "$REPO/hack/tools" build -o "$NODE/" ./forward
  ln -s "$(realpath "$TOOLS/kubernetes/bin/kubectl")" "$STATE/bin/"
  [[ $FORM != full ]] || prepare_workers
  as_root setsid --fork "$NODE/machine/isolate.sh" "$NODE" "$NODE/machine/$FORM.sh" </dev/null >"$NODE/log/node.log" 2>&1
  within 30 ports_forwarded || die "the node did not start: $(<"$NODE/log/node.log")"
  write_access_files
}

await_nodes() {
  local name
  for name in $(node_names); do
    within 120 kubectl wait --for=condition=Ready "node/$name" --timeout=5s || die "node/$name is not Ready: see the logs under $NODE"
  done
}

fission_values() {
  printf '%s\n' "$REPO/config/fission/values.yaml" "$HERE/fission-values.yaml"
  if is_full; then echo "$HERE/full-fission-values.yaml"; fi
}

# Usage: install_fission VALUES_FILE...
install_fission() {
  say "Installing Fission $(fission_module Version)"
  kubectl apply --server-side --kustomize "$(fission_module Dir)/crds/v1" >/dev/null
  helm upgrade --install fission "$(fission_module Dir)/charts/fission-all" --namespace fission --create-namespace \
    "${@/#/--values=}" >/dev/null
  kubectl patch deployment router --namespace fission --patch-file "$REPO/config/fission/router-patch.yaml" >/dev/null
  # An upgrade makes a new certificate, which a running webhook would get only a minute later.
  if (($(helm history fission --namespace fission | wc -l) > 2)); then
    kubectl rollout restart deployment webhook --namespace fission >/dev/null
  fi
}

deploy_fission() {
  local version program values
  version=$(fission_module Version)
  for program in fission-bundle fetcher; do
    load_program_image "ghcr.io/fission/$program:$version" "$CACHE/fission/$program"
  done
  mapfile -t values < <(fission_values)
  once fission "$version-$(cat "${values[@]}" "$REPO/config/fission/router-patch.yaml" | digest)" install_fission "${values[@]}"
}

load_operator_image() {
  say "Loading $1"
  import_image cat "$STATE"/dist/*.oci.tar
  tag_image "docker.io/library/$OPERATOR_IMAGE" "$1"
}

# The image's tag is the programs' hash, so the operator restarts only when one has changed.
deploy_operator() {
  local image overlay=$STATE/operator
  image=localhost/functionapp-operator:$(cat "$PROGRAMS"/{manager,guard} | digest)
  once operator-image "$image" load_operator_image "$image"
  write_operator_overlay "$REPO" "$image" "$overlay"
  say "Deploying the operator"
  kubectl apply --server-side --force-conflicts --kustomize "$overlay" >/dev/null
}

await_deployments() {
  kubectl rollout status deployment --namespace "$1" --timeout=3m >/dev/null && return
  kubectl get pods --namespace "$1" >&2
  die "the pods in namespace $1 are not ready. To look into it: source $STATE/env"
}

if [[ $FORM == full ]] && node_running && ! is_full; then die "the one-node cluster is running. Run make cluster-down first."; fi
"$HERE/requirements.sh" "$FORM"
make -C "$REPO" test-tools >/dev/null
node_running || start_node
build_programs &
build=$!
await_nodes
if is_full; then deploy_addons; fi
load_base_images
load_runtime_images
wait $build
deploy_fission
deploy_operator
deploy_package_registry
load_builder_images
load_go_images
say "Waiting for the pods"
await_deployments fission
await_deployments functionapp-system
await_deployments packages
if is_full; then await_addons; fi
say "The cluster is up after ${SECONDS}s. To use it: source ${STATE#"$PWD/"}/env"

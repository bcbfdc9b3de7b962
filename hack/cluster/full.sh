# shellcheck shell=bash
# What up.sh adds for the full cluster. Source it after lib.sh.

# Every worker sees this directory at the same path, like a network disk.
SHARED=$NODE/shared
GATEWAY_API=sigs.k8s.io/gateway-api
PATH=$CACHE/addons:$TOOLS/traefik/bin:$PATH

install_addon_programs() {
  local program
  "$REPO/hack/install-tools.sh" traefik
  say "Building metrics-server and kube-router (several minutes the first time)"
  for program in metrics-server kube-router; do
    go -C "$REPO/hack/tools/$program" build -ldflags='-s -w' -o "$CACHE/addons/" tool
  done
}

prepare_workers() {
  local home
  for home in "$WORKERS"/worker-{1,2}; do
    mkdir -p "$home/log"
    cp -r "$NODE/config" "$NODE/pki" "$home/"
    mkfifo -m 600 "$home/power"
  done
  mkdir "$SHARED"
  # The kubelet does not hand a hostPath volume to the pod's fsGroup.
  mkdir -m 777 "$SHARED/fission"
}

print_full_env() {
  printf 'export INGRESS_HTTP_URL=%q\n' "http://$(<"$NODE/http.address")"
  printf 'export INGRESS_HTTPS_URL=%q\n' "https://$(<"$NODE/https.address")"
  printf 'export SHARED_VOLUMES_DIR=%q\n' "$SHARED"
}

# The CRDs have the version that Fission is built with.
install_gateway_api() {
  go -C "$REPO/hack/tools" mod download $GATEWAY_API
  kubectl apply --server-side --filename "$(go -C "$REPO/hack/tools" list -m -f '{{.Dir}}' $GATEWAY_API)/config/crd/standard" >/dev/null
  kubectl wait --for=condition=Established crd/{gatewayclasses,gateways}.gateway.networking.k8s.io >/dev/null
}

deploy_addons() {
  once gateway-api "$(go -C "$REPO/hack/tools" list -m $GATEWAY_API)" install_gateway_api
  sed "s|@SHARED@|$SHARED|" "$REPO/hack/cluster/full.yaml" | kubectl apply --server-side --filename - >/dev/null
}

await_addons() {
  within 120 kubectl top nodes || die "the metrics server has no figures: see $NODE/log/metrics-server.log"
  kubectl wait --for=condition=Accepted gatewayclass/traefik >/dev/null || die "Traefik is not working: see $NODE/log/traefik.log"
}

#!/usr/bin/env bash
# Usage: full.sh DIR
#
# The full cluster. This machine has no kubelet, so the API server and the
# forwarded ports outlive either worker. The workers run inside it, on its bridge.

source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/control-plane.sh"

# Usage: run_worker NAME
# Starts the worker, and then obeys the lines "off" and "on" in its pipe, power.
run_worker() {
  local home=$DIR/workers/$1 wanted=on pid=""
  exec 3<>"$home/power" 9<&-
  while :; do
    if [[ $wanted == on && -z $pid ]]; then
      "$DIR/machine/isolate.sh" "$home" "$DIR/machine/worker.sh" >>"$home/log/node.log" 2>&1 &
      pid=$!
    elif [[ $wanted == off && -n $pid ]]; then
      # The link goes first, so that no peer hears the sockets close.
      ip link delete "$1" || true
      kill -KILL "$pid" || true
      wait "$pid" || true
      rm -f "$home/pid"
      pid=""
    fi
    read -r -u 3 wanted
  done
}

start_workers() {
  local home
  # Here the bridge is a switch between the workers, and filters nothing.
  echo 0 >/proc/sys/net/bridge/bridge-nf-call-iptables
  for home in workers/*; do
    route_to_worker "${home##*/}"
    run_worker "${home##*/}" &
  done
}

start_metrics_server() {
  start metrics-server --kubeconfig="$KUBECONFIG" --authentication-kubeconfig="$KUBECONFIG" --authorization-kubeconfig="$KUBECONFIG" \
    --bind-address=127.0.0.1 --secure-port=4443 --cert-dir=pki/metrics-server --metric-resolution=15s \
    --kubelet-preferred-address-types=InternalIP --kubelet-insecure-tls
}

start_traefik() {
  start traefik --global.checkNewVersion=false --global.sendAnonymousUsage=false --log.level=INFO --log.noColor \
    --entryPoints.web.address=:80 --entryPoints.websecure.address=:443 --entryPoints.websecure.http.tls \
    --providers.kubernetesIngress --providers.kubernetesGateway
}

boot control-plane
create_network
forward http 80
forward https 443
# The API server shows this certificate to the metrics server, which then trusts it to name the caller.
start_control_plane --proxy-client-cert-file=pki/front-proxy.crt --proxy-client-key-file=pki/front-proxy.key \
  --requestheader-client-ca-file=pki/front-proxy.crt --requestheader-allowed-names=front-proxy \
  --requestheader-username-headers=X-Remote-User --requestheader-group-headers=X-Remote-Group \
  --requestheader-extra-headers-prefix=X-Remote-Extra-
start_workers
# kube-proxy waits for a Node of its name, and this machine has none.
start_kube_proxy "$WORKER_PODS_CIDR" --hostname-override=worker-1
await_kubectl get configmap extension-apiserver-authentication --namespace kube-system
start_metrics_server
# The class comes after the Gateway API's CRDs, which Traefik needs.
await_kubectl get gatewayclass traefik
start_traefik
wait

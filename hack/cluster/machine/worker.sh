#!/usr/bin/env bash
# Usage: worker.sh DIR
#
# A node of the full cluster, named after DIR. What it keeps in DIR outlasts a loss of power.

source "$(dirname "$0")/lib.sh"

NAME=${DIR##*/}

join_network() {
  local other
  # With a fixed hardware address, what the neighbours remember is still right after a restart.
  ip link add eth0 address "02:00:00:00:01:0${NAME#worker-}" type veth peer name "$NAME" netns /proc/self/fd/9
  nsenter --net=/proc/self/fd/9 ip link set "$NAME" master cni0 up
  ip address add "$(worker_ip "$NAME")/${NETWORK_CIDR#*/}" dev eth0
  ip link set eth0 up
  ip route add default via "$CONTROL_PLANE_IP"
  for other in "${DIR%/*}"/*; do
    [[ $other == "$DIR" ]] || route_to_worker "${other##*/}"
  done
}

create_pod_network() {
  create_bridge "$(worker_subnet "$NAME").1/24"
  sed -i "s|$NETWORK_CIDR|$(worker_subnet "$NAME").0/24|" config/pods.conflist
}

boot "$NAME"
join_network
create_pod_network
start containerd --config=config/containerd.toml
start_kubelet "$(worker_ip "$NAME")"
start_kube_proxy "$WORKER_PODS_CIDR"
start_until_it_runs kube-router --kubeconfig="$KUBECONFIG" --service-cluster-ip-range="$SERVICE_CIDR" \
  --run-firewall --run-router=false --run-service-proxy=false
wait

# shellcheck shell=bash
# shellcheck disable=SC2034 # the machines use these variables
# What the cluster's machines share. A machine is a script that isolate.sh runs, with its files in DIR.

set -euo pipefail

[[ $$ == 1 ]] || {
  echo "error: $0 would rearrange this machine's mounts and network. Use make cluster-up." >&2
  exit 1
}

DIR=$1
CONTROL_PLANE_IP=10.244.0.1
NETWORK_CIDR=10.244.0.0/22
WORKER_PODS_CIDR=10.245.0.0/16
SERVICE_CIDR=10.96.0.0/16

# The kubelet insists on writing these host-wide settings, so it gets files to write to.
shield_sysctls() {
  local group setting
  for group in vm kernel; do
    mount --bind -o ro "/proc/sys/$group" "/proc/sys/$group"
  done
  for setting in vm/overcommit_memory=1 kernel/panic=10 kernel/panic_on_oops=1; do
    mkdir -p "/run/sysctl/${setting%/*}"
    echo "${setting#*=}" >"/run/sysctl/${setting%=*}"
    mount --bind "/run/sysctl/${setting%=*}" "/proc/sys/${setting%=*}"
  done
}

mount_state() {
  local path
  mount -t tmpfs tmpfs /run
  mkdir /run/node /run/cni-plugins
  mount --bind "$DIR" /run/node
  for path in /opt/cni/bin /usr/lib/cni; do
    [[ ! -x $path/bridge ]] || mount --bind "$path" /run/cni-plugins
  done
  for path in /var/log /var/lib/cni /var/lib/kubelet; do
    mkdir -p "$path" "/run/node/mounts$path"
    mount --bind "/run/node/mounts$path" "$path"
  done
}

# Usage: boot HOSTNAME
boot() {
  mount_state
  shield_sysctls
  mount --make-rshared /
  hostname "$1"
  ip link set lo up
  echo 1 >/proc/sys/net/ipv4/ip_forward
  # Traffic between the pods of one node must pass through iptables too, for Services and policies.
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
  cd /run/node
  export KUBECONFIG=/run/node/config/kubeconfig HOME=/run/node
}

# Usage: create_bridge ADDRESS/BITS
create_bridge() {
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  ip address add "$1" dev cni0
  ip link set cni0 up
}

start() { "$@" >>"log/$1.log" 2>&1 9<&- & }

# Like start, for a program that exits while something it needs is not there yet.
start_until_it_runs() { until "$@"; do sleep 1; done >>"log/$1.log" 2>&1 9<&- & }

# Usage: await_kubectl ARGUMENT...
await_kubectl() { until kubectl "$@" >/dev/null 2>&1; do sleep 0.25; done; }

# Usage: start_kubelet NODE_IP
start_kubelet() {
  # With one, its collector can take a container that is about to start for the last dead one, and drop why the other ended.
  start_until_it_runs kubelet --kubeconfig="$KUBECONFIG" --config=config/kubelet.yaml --node-ip="$1" \
    --maximum-dead-containers-per-container=2
}

# Usage: start_kube_proxy PODS_CIDR FLAG...
start_kube_proxy() {
  # The zeros leave alone what only the host may set.
  start kube-proxy --kubeconfig="$KUBECONFIG" --cluster-cidr="$1" --oom-score-adj=0 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0 "${@:2}"
}

# The machine worker-N has the address 10.244.0.1N, and its pods have 10.245.N.0/24.
worker_ip() { echo "10.244.0.1${1#worker-}"; }
worker_subnet() { echo "10.245.${1#worker-}"; }
route_to_worker() { ip route add "$(worker_subnet "$1").0/24" via "$(worker_ip "$1")"; }

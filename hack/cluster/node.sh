#!/usr/bin/env bash
# Usage: node.sh DIR
#
# A one-node Kubernetes cluster, run from the files in DIR. Only isolate.sh starts it.

set -euo pipefail

[[ $$ == 1 ]] || {
  echo "error: node.sh would rearrange this machine's mounts and network. Use make cluster-up." >&2
  exit 1
}

DIR=$1
NODE_IP=10.244.0.1
POD_CIDR=10.244.0.0/22
ROUTER_NODE_PORT=31314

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

create_network() {
  hostname node
  ip link set lo up
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  ip address add "$NODE_IP/${POD_CIDR#*/}" dev cni0
  ip link set cni0 up
  # Service addresses need a route before iptables can rewrite them. It leads nowhere.
  ip route add default dev cni0
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
}

start() { "$@" >"log/$1.log" 2>&1 9<&- & }

# Like start, but each line written to the pipe DIR/PROGRAM.restart shuts the program down and starts it again.
start_restartable() {
  mkfifo -m 600 "$1.restart"
  chown --reference=. "$1.restart"
  while :; do
    "$@" &
    until read -r <"$1.restart"; do :; done
    kill $! || true
    wait $! || true
  done >"log/$1.log" 2>&1 9<&- &
}

start_control_plane() {
  start etcd --data-dir=etcd --unsafe-no-fsync
  # Without the shutdown flags, open watches hold a stopping server for a minute.
  start_restartable kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address="$NODE_IP" \
    --shutdown-watch-termination-grace-period=1s --shutdown-send-retry-after \
    --service-cluster-ip-range=10.96.0.0/16 --authorization-mode=RBAC --allow-privileged \
    --client-ca-file=pki/ca.crt --tls-cert-file=pki/admin.crt --tls-private-key-file=pki/admin.key \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=pki/tokens.key --service-account-signing-key-file=pki/tokens.key \
    --kubelet-client-certificate=pki/admin.crt --kubelet-client-key=pki/admin.key --kubelet-preferred-address-types=InternalIP
  until kubectl get --raw /readyz >/dev/null 2>&1; do sleep 0.25; done
  start kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --kube-api-qps=100 --kube-api-burst=200 \
    --use-service-account-credentials --service-account-private-key-file=pki/tokens.key --root-ca-file=pki/ca.crt
  start kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false
}

start_node() {
  # With one, its collector can take a container that is about to start for the last dead one, and drop why the other ended.
  start kubelet --kubeconfig="$KUBECONFIG" --config=config/kubelet.yaml --node-ip="$NODE_IP" --maximum-dead-containers-per-container=2
  # The zeros leave alone what only the host may set.
  start kube-proxy --kubeconfig="$KUBECONFIG" --cluster-cidr="$POD_CIDR" --oom-score-adj=0 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0
  start coredns -conf config/Corefile
}

mount_state
shield_sysctls
mount --make-rshared /
create_network

cd /run/node
export KUBECONFIG=/run/node/config/kubeconfig HOME=/run/node
./forward /proc/self/fd/9 "$NODE_IP:6443" >api.address &
./forward /proc/self/fd/9 "$NODE_IP:$ROUTER_NODE_PORT" >router.address &
start containerd --config=config/containerd.toml
# At Go's default pace, a third of the API server's CPU goes to its collector. Pods do not inherit this.
export GOGC=300
start_control_plane
start_node
wait

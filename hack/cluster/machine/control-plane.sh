# shellcheck shell=bash
# The machine that holds the control plane, in both forms of the cluster. Source it after lib.sh.

ROUTER_NODE_PORT=31314

# Usage: forward NAME PORT
# Makes the port reachable on the host's loopback, and writes that address to DIR/NAME.address.
forward() { ./forward /proc/self/fd/9 "$CONTROL_PLANE_IP:$2" >"$1.address" & }

create_network() {
  create_bridge "$CONTROL_PLANE_IP/${NETWORK_CIDR#*/}"
  # Service addresses need a route before iptables can rewrite them. It leads nowhere.
  ip route add default dev cni0
  forward api 6443
  forward router "$ROUTER_NODE_PORT"
}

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

# Usage: start_control_plane API_SERVER_FLAG...
start_control_plane() {
  # At Go's default pace, a third of the API server's CPU goes to its collector. Pods do not inherit this.
  export GOGC=300
  start etcd --data-dir=etcd --unsafe-no-fsync
  # Without the shutdown flags, open watches hold a stopping server for a minute.
  start_restartable kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address="$CONTROL_PLANE_IP" \
    --shutdown-watch-termination-grace-period=1s --shutdown-send-retry-after \
    --service-cluster-ip-range="$SERVICE_CIDR" --authorization-mode=RBAC --allow-privileged \
    --client-ca-file=pki/ca.crt --tls-cert-file=pki/admin.crt --tls-private-key-file=pki/admin.key \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=pki/tokens.key --service-account-signing-key-file=pki/tokens.key \
    --kubelet-client-certificate=pki/admin.crt --kubelet-client-key=pki/admin.key --kubelet-preferred-address-types=InternalIP "$@"
  await_kubectl get --raw /readyz
  start kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --kube-api-qps=100 --kube-api-burst=200 \
    --use-service-account-credentials --service-account-private-key-file=pki/tokens.key --root-ca-file=pki/ca.crt
  start kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false
  start coredns -conf config/Corefile
}

#!/usr/bin/env bash
# Usage: single.sh DIR
#
# The one-node cluster: the control plane and the pods on one machine.

source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/control-plane.sh"

boot node
create_network
start containerd --config=config/containerd.toml
# shellcheck disable=SC2119 # this API server needs no more flags
start_control_plane
start_kubelet "$CONTROL_PLANE_IP"
start_kube_proxy "$NETWORK_CIDR"
wait

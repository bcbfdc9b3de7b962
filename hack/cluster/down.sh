#!/usr/bin/env bash
# Stops the local cluster and removes its state. Downloads and Go's build cache stay.

source "$(dirname "$0")/lib.sh"

# A cgroup can go only once its last process has, so this also waits for the pods.
remove_cgroups() {
  local cgroup
  while read -r cgroup; do
    [[ ! -d $cgroup ]] || as_root find "$cgroup" -depth -type d -delete || return 1
  done <"$NODE/cgroups"
}

[[ -d $NODE/log ]] || exit 0
if node_running; then
  say "Stopping the cluster"
  as_root kill -KILL "$(<"$NODE/pid")"
fi
if [[ -e $NODE/cgroups ]]; then
  within 60 remove_cgroups || die "processes remain in the cgroups that $NODE/cgroups lists"
fi
as_root rm -rf "${STATE:?}"/{node,layers,done,bin,dist,operator,baseline,kubeconfig,env}
rmdir --ignore-fail-on-non-empty "$STATE"

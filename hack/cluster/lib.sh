# shellcheck shell=bash
# What the local cluster's scripts share. Source it; do not run it.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# Checkouts that name the same directory share one cluster.
STATE=${FUNCTIONAPP_CLUSTER_DIR:-$REPO/.cluster}
[[ $STATE == /* ]] || STATE=$PWD/$STATE
NODE=$STATE/node
# Only the full cluster has this directory.
WORKERS=$NODE/workers
export PATH=$TOOLS/kubernetes/bin:$TOOLS/helm/bin:$TOOLS/addons/bin:$TOOLS/node/bin:$PATH:/usr/sbin:/sbin

as_root() {
  if ((EUID == 0)); then "$@"; else sudo env "PATH=$PATH" "$@"; fi
}

# Process ids are reused, so the id counts only while its command line names this cluster.
node_running() {
  [[ -s $NODE/pid ]] && grep -qsFxz -- "$NODE" "/proc/$(<"$NODE/pid")/cmdline"
}

in_node() { as_root nsenter --target "$(<"$NODE/pid")" --mount --net "$@"; }

is_full() { [[ -d $WORKERS ]]; }

node_names() { if is_full; then ls "$WORKERS"; else echo node; fi; }

# Usage: node_ctr NODE_NAME ARGUMENT...
node_ctr() {
  local enter=()
  if is_full; then
    [[ -s $WORKERS/$1/pid ]] || die "$1 is off. To start it: echo on >$WORKERS/$1/power"
    enter=(nsenter --target "$(<"$WORKERS/$1/pid")" --mount --net)
  fi
  in_node "${enter[@]}" ctr --namespace k8s.io "${@:2}"
}

# Prints a short hash of standard input.
digest() { sha256sum | cut -c1-12; }

# Usage: once NAME KEY COMMAND...
# Runs the command unless it last succeeded on this cluster with the same key.
once() {
  local stamp=$STATE/done/$1 key=$2
  shift 2
  [[ ! -e $stamp || $(<"$stamp") != "$key" ]] || return 0
  rm -f "$stamp"
  "$@"
  mkdir -p "$STATE/done"
  echo "$key" >"$stamp"
}

# Usage: within SECONDS COMMAND...
# Repeats the command until it succeeds, and fails once the time is up.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || return 1
    sleep 0.25
  done
}

# shellcheck shell=bash
# Runs make targets as timed steps, on a cluster of their own. .ci/run and test-extended.sh source it.

source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
cd "$REPO" || exit

# At its default pace, Go's garbage collector takes a third of the time to compile and lint.
export GOGC=400

# A new directory keeps the run from using, and then stopping, a cluster that someone is working on.
FUNCTIONAPP_CLUSTER_DIR=$(mktemp -d "${TMPDIR:-/var/tmp}/functionapp-ci.XXXXXX")
export FUNCTIONAPP_CLUSTER_DIR
unset E2E_KUBECONFIG

# The process id of each background job, by the job's name. It is also the id of the job's process group.
declare -A background_jobs=()

# Usage: step MAKE_ARGUMENT...
step() {
  local start=$SECONDS
  say "make $*"
  make "$@"
  say "make $* took $((SECONDS - start))s"
}

# Usage: start_job NAME COMMAND...
# Starts the command in the background. Its output is kept until await_job prints it.
start_job() {
  local name=$1
  shift
  say "Starting the background job $name"
  setsid "$@" >"$FUNCTIONAPP_CLUSTER_DIR/$name.log" 2>&1 &
  background_jobs[$name]=$!
}

# Usage: start_idle_job NAME COMMAND...
# Starts a job that gets the CPU only when nothing else wants it, so that it delays no test.
start_idle_job() {
  local name=$1
  shift
  # A kernel with autogroups shares the CPU evenly among sessions, whatever the priority of their processes.
  start_job "$name" bash -c '[[ -w /proc/self/autogroup ]] && echo 19 >/proc/self/autogroup; exec chrt --idle 0 "$@"' - "$@"
}

# Usage: await_job NAME
# Waits for the job, prints its output, and fails if the job failed.
await_job() {
  local name=$1 start=$SECONDS status=0
  wait "${background_jobs[$name]}" || status=$?
  unset "background_jobs[$name]"
  cat "$FUNCTIONAPP_CLUSTER_DIR/$name.log"
  say "Waiting for the background job $name took $((SECONDS - start))s"
  return "$status"
}

clean_up() {
  local group
  for group in "${background_jobs[@]}"; do kill -- "-$group" 2>/dev/null || true; done
  make cluster-down
  rm -rf "$FUNCTIONAPP_CLUSTER_DIR"
}
trap clean_up EXIT

#!/usr/bin/env bash
# Usage, as root: isolate.sh DIR SCRIPT
#
# Runs the script as PID 1 of its own PID, mount, network, UTS, IPC and cgroup
# namespaces. Ending the process in DIR/pid then ends all that it started, and
# leaves the host's firewall, mounts and sysctls as they were.

set -euo pipefail

DIR=$1
SCRIPT=$2

# Prints "CONTROLLERS MOUNT CGROUP" for each cgroup v1 hierarchy that this process is in.
v1_hierarchies() {
  local controllers cgroup
  while IFS=: read -r _ controllers cgroup; do
    if [[ -n $controllers && -d /sys/fs/cgroup/${controllers#name=} ]]; then
      echo "$controllers /sys/fs/cgroup/${controllers#name=} ${cgroup%/}"
    fi
  done </proc/self/cgroup
}

join_cgroup() {
  mkdir -p "$1"
  echo "$1" >>"$DIR/cgroups"
  if [[ -e $1/cpuset.mem_exclusive ]]; then
    cat "$1/../cpuset.cpus" >"$1/cpuset.cpus"
    cat "$1/../cpuset.mems" >"$1/cpuset.mems"
  fi
  # By default the whole cluster would weigh as much as one compiler process.
  [[ ! -e $1/cpu.shares ]] || echo 8192 >"$1/cpu.shares"
  echo $$ >"$1/cgroup.procs"
}

join_own_cgroups() {
  local name=functionapp-$$ mount cgroup
  if [[ $(stat -fc %T /sys/fs/cgroup) == cgroup2fs ]]; then
    # In v2 only the root may both hold processes and hand controllers down.
    join_cgroup "/sys/fs/cgroup/$name"
  else
    v1_hierarchies >"$DIR/hierarchies"
    while read -r _ mount cgroup; do join_cgroup "$mount$cgroup/$name"; done <"$DIR/hierarchies"
  fi
}

mount_cgroups_v1() {
  local controllers mount controller
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r controllers mount _; do
    mkdir "$mount"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "$mount"
    if [[ $controllers == *,* ]]; then
      for controller in ${controllers//,/ }; do ln -s "$mount" "/sys/fs/cgroup/$controller"; done
    fi
  done <"$DIR/hierarchies"
}

mount_cgroups_v2() {
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mkdir /sys/fs/cgroup/init
  echo $$ >/sys/fs/cgroup/init/cgroup.procs
  sed -E 's/(\w+)/+\1/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
}

# A lock that the caller holds must not stay open for as long as the cluster runs.
close_inherited_files() {
  local path fd
  for path in /proc/"$$"/fd/*; do
    fd=${path##*/}
    if ((fd > 2 && fd != 255)); then exec {fd}>&-; fi
  done
}

if [[ ${3:-} != unshared ]]; then
  close_inherited_files
  join_own_cgroups
  echo $$ >"$DIR/pid"
  # File 9 keeps a way back to the caller's network, for the forwarders and the workers' links.
  exec env -i "PATH=$PATH" unshare --mount --net --uts --ipc --cgroup bash "$0" "$DIR" "$SCRIPT" unshared 9</proc/self/ns/net
fi

umount --recursive /sys/fs/cgroup
mount -t sysfs sysfs /sys
if [[ -e $DIR/hierarchies ]]; then mount_cgroups_v1; else mount_cgroups_v2; fi
exec unshare --pid --fork --kill-child --mount-proc bash "$SCRIPT" "$DIR"

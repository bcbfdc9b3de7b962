#!/usr/bin/env bash
# Usage: requirements.sh [full]
#
# Checks that this machine can run the local cluster. It installs what it can and names the rest.

source "$(dirname "$0")/lib.sh"

declare -A DEBIAN_PACKAGE=(
  [containerd]=containerd [ctr]=containerd [runc]=runc [iptables]=iptables [conntrack]=conntrack
  [ip]=iproute2 [busybox]=busybox-static [openssl]=openssl [unshare]=util-linux [nsenter]=util-linux
  [flock]=util-linux [gcc]=gcc [curl]=curl
)
[[ ${1:-} != full ]] || DEBIAN_PACKAGE[ipset]=ipset

missing_packages() {
  local program
  for program in "${!DEBIAN_PACKAGE[@]}"; do have "$program" || echo "${DEBIAN_PACKAGE[$program]}"; done
  [[ -x /usr/lib/cni/bridge || -x /opt/cni/bin/bridge ]] || echo containernetworking-plugins
  [[ -x /usr/bin/composer ]] || echo composer
}

have go || die "Go is not on PATH. Install the version that go.mod names."
have micromamba || have mamba || have conda ||
  die "the local cluster takes Kubernetes and the interpreters from conda-forge. Install micromamba (or mamba, or conda)."
((EUID == 0)) || { have sudo && sudo true; } ||
  die "the local cluster runs a kubelet, which needs root. Run this as root, or as a user who may use sudo."

mapfile -t packages < <(missing_packages | sort -u)
if ((${#packages[@]})); then
  have apt-get || die "install these packages, given by their Debian names: ${packages[*]}"
  say "Installing ${packages[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-remove --no-install-recommends "${packages[@]}" >/dev/null
fi

as_root unshare --pid --fork --mount --net --cgroup true ||
  die "this machine does not let root create namespaces. In a container, run it privileged."

"$REPO/hack/install-tools.sh" kubernetes addons python frameworks node

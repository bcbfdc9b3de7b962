#!/usr/bin/env bash
# Usage: install-tools.sh TOOLSET...
#
# Installs each toolset from conda-forge into the cache and links it as
# bin/tools/TOOLSET. Without micromamba, mamba or conda, it settles for
# programs on PATH or the projects' own downloads.

source "$(dirname "$0")/lib.sh"

KUBERNETES_VERSION=1.34

packages() {
  case $1 in
    kubernetes) echo "kubernetes-server=$KUBERNETES_VERSION.3 kubernetes-client=$KUBERNETES_VERSION.3 etcd" ;;
    helm) echo "kubernetes-helm" ;;
    lua) echo "selene=0.29" ;;
    addons) echo "coredns" ;;
    traefik) echo "traefik=3.7.1" ;;
    python) echo "python=3.13 flask=3.1" ;;
    # What an app would bring, and Fission's image lacks.
    frameworks) echo "python=3.13 flask=3.1 fastapi-core uvicorn websockets django=5.2 gunicorn" ;;
    node) echo "nodejs=22" ;;
    ruby) echo "ruby=3.4" ;;
    # conda-forge has neither the stock images' Perl 5.42 nor their PHP 8.3.
    perl) echo "perl=5.44" ;;
    php) echo "php=8.5 libcurl" ;; # PHP links to libcurl, and does not ask for it.
    lint) echo "golangci-lint=2.12.2 shellcheck ruff mypy" ;;
    *) die "unknown toolset $1: choose from kubernetes, helm, addons, traefik, python, frameworks, node, ruby, perl, php, lint and lua" ;;
  esac
}

link() {
  mkdir -p "$TOOLS"
  [[ $(readlink "$TOOLS/$1" || true) == "$2" ]] || ln -sfn "$2" "$TOOLS/$1"
}

from_conda() {
  local toolset=$1 wanted prefix
  read -ra wanted <<<"$(packages "$toolset")"
  prefix=$CACHE/$toolset-$(packages "$toolset" | cksum | cut -d' ' -f1)
  (
    if have flock; then flock 9; fi
    [[ ! -e $prefix/.complete ]] || exit 0
    say "Installing ${wanted[*]}"
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${wanted[@]}" >&2
    touch "$prefix/.complete"
  ) 9>"$CACHE/.lock"
  link "$toolset" "$prefix"
}

missing() { die "$1 not found. Install that, or install micromamba, which lets this script fetch it."; }

find_kubernetes() {
  [[ ! -x ${KUBEBUILDER_ASSETS:-}/kube-apiserver ]] || return 0
  local prefix=$CACHE/envtest-$KUBERNETES_VERSION program assets
  mkdir -p "$prefix/bin"
  if have etcd && have kube-apiserver && have kubectl; then
    for program in etcd kube-apiserver kubectl; do ln -sf "$(command -v $program)" "$prefix/bin/"; done
  else
    say "Downloading etcd and kube-apiserver with setup-envtest"
    assets=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.24 use "$KUBERNETES_VERSION.x" --print path) ||
      missing "etcd, kube-apiserver or kubectl"
    ln -sf "$assets"/* "$prefix/bin/"
  fi
  link kubernetes "$prefix"
}

find_python() {
  ! python3 -c 'import sys, flask; assert sys.version_info[:2] == (3, 13)' 2>/dev/null || return 0
  have python3.13 || missing "Python 3.13"
  say "Installing Flask into a virtual environment"
  python3.13 -m venv "$CACHE/venv"
  "$CACHE/venv/bin/pip" install --quiet 'flask==3.1.*'
  link python "$CACHE/venv"
}

find_frameworks() {
  [[ ! -e $TOOLS/frameworks ]] || return 0
  have python3.13 || missing "Python 3.13"
  say "Installing Python's web frameworks into a virtual environment"
  python3.13 -m venv "$CACHE/frameworks"
  "$CACHE/frameworks/bin/pip" install --quiet 'flask==3.1.*' fastapi uvicorn websockets 'django==5.2.*' gunicorn
  link frameworks "$CACHE/frameworks"
}

find_programs() {
  local program
  for program in "$@"; do have "$program" || missing "$program"; done
}

without_conda() {
  case $1 in
    kubernetes) find_kubernetes ;;
    helm) find_programs helm ;;
    lua) find_programs selene ;;
    addons) find_programs coredns ;;
    traefik) find_programs traefik ;;
    python) find_python ;;
    frameworks) find_frameworks ;;
    node) [[ $(node --version 2>/dev/null) == v22.* ]] || missing "Node.js 22" ;;
    ruby | perl | php) find_programs "$1" ;;
    lint) find_programs golangci-lint shellcheck ruff mypy ;;
  esac
}

mkdir -p "$CACHE"
conda=$(type -P micromamba mamba conda | head -n 1 || true)
for toolset in "$@"; do
  packages "$toolset" >/dev/null
  if [[ -n $conda ]]; then from_conda "$toolset"; else without_conda "$toolset"; fi
done

# shellcheck shell=bash
# What the scripts under hack/ share. Source it; do not run it.

set -euo pipefail
shopt -s inherit_errexit 2>/dev/null || true # macOS ships a bash without it

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Downloads live outside the checkout, so that clones and worktrees share them.
CACHE=${FUNCTIONAPP_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/functionapp}
TOOLS=$REPO/bin/tools
export REPO CACHE TOOLS

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

#!/usr/bin/env bash
# Prints a folder that holds the commit which hack/baseline names. It is always the same one, so Go compiles it once.

source "$(dirname "$0")/lib.sh"

commit=$(<"$REPO/hack/baseline")
[[ $commit =~ ^[0-9a-f]{40}$ ]] || die "hack/baseline must hold a full commit id, as git rev-parse HEAD prints it"
git -C "$REPO" cat-file -e "$commit^{commit}" 2>/dev/null || git -C "$REPO" fetch --quiet origin "$commit" ||
  die "this clone lacks commit $commit, which hack/baseline names. If it is shallow, run git fetch --unshallow."

tree=$CACHE/baseline-$commit
if [[ ! -e $tree/.complete ]]; then
  mkdir -p "$tree"
  git -C "$REPO" archive "$commit" | tar -x -C "$tree"
  touch "$tree/.complete"
fi
echo "$tree"

#!/bin/sh
# Usage: sh _functionapp_build.sh SECONDS [MANIFEST...]
#
# Fission's builder runs this in the folder of the source. It always succeeds,
# since Fission would run a failing build five times; its last line is the verdict.
limit=$1
shift
manifests=$*
source=$SRC_PKG output=$DEPLOY_PKG scratch=$DEPLOY_PKG.scratch
code=$scratch/code
unset FISSION_BUILDER_KEY FISSION_BUILDER_KEY_OLD

export_secrets() {
  [ -d "${FUNCTIONAPP_BUILD_SECRETS:-}" ] || return 0
  for file in "$FUNCTIONAPP_BUILD_SECRETS"/*; do
    [ -f "$file" ] || continue
    value=$(cat "$file")
    export "${file##*/}=$value"
    printf '%s\n' "$value" >>"$scratch/secrets"
  done
}

# The source belongs to the fetcher's user, so the build works on a copy.
copy_code() {
  cp -R "$source" "$code"
  cd "$code"
  rm -f _functionapp_build*
  for manifest in $manifests; do
    [ -e "$manifest" ] || find . -maxdepth 1 -iname "$manifest" -exec mv {} "$manifest" \;
  done
}

# A ConfigMap has no file modes, and Windows leaves a BOM and CRLF, which sh cannot read.
mend_scripts() {
  find . -type f -name '*.sh' | while IFS= read -r file; do
    if head -n 1 "$file" | LC_ALL=C grep -q -e "$cr\$" -e "^$bom"; then
      LC_ALL=C sed -e "1s/^$bom//" -e "s/$cr\$//" "$file" >"$scratch/mended"
      cat "$scratch/mended" >"$file"
    fi
    chmod +x "$file"
  done
}

# Fission refuses to unpack a link, so each becomes a copy of what it names.
keep() {
  if [ ! -d "$1" ]; then
    echo "the build must leave a folder in DEPLOY_PKG, or nothing"
    return 1
  fi
  cd "$scratch"
  find "$1/" -type l \( -path '*/node_modules/.bin/*' -o ! -exec test -e {} \; \) -exec rm {} \;
  if [ -n "$(find "$1" -type l | head -n 1)" ]; then cp -RL "$1/." "$output"; else mv "$1" "$output"; fi
  chmod -R u+w,a+rX "$output"
}

build() {
  set -e
  export_secrets
  copy_code
  [ -w "${HOME:-}" ] || export HOME="$scratch/home"
  # The stock Go builder keeps its modules in /usr, where only root can write.
  [ -w "${GOPATH:-$HOME}" ] || unset GOPATH
  export SRC_PKG="$code" DEPLOY_PKG="$scratch/deploy" NO_COLOR=1
  if [ -f "$source/_functionapp_build_command.sh" ]; then
    mend_scripts
    sh -ec "$(cat "$source/_functionapp_build_command.sh")" build.command
  fi
  if [ -f "$source/_functionapp_build_script.sh" ]; then
    rm -rf "$DEPLOY_PKG"
    sh -ec "$(cat "$source/_functionapp_build_script.sh")" build
  fi
  if [ -e "$DEPLOY_PKG" ]; then keep "$DEPLOY_PKG"; else keep "$code"; fi
}

stop_when_late() {
  end=$(($(date +%s) + limit))
  while [ "$(date +%s)" -le "$end" ]; do sleep 1; done
  : >"$scratch/late"
  kill -9 "$1"
}

# The log is stored in a Package, which has to fit in etcd.
excerpt() {
  if [ "$(wc -l <"$1")" -gt 200 ]; then
    head -n 100 "$1"
    echo "..."
    tail -n 100 "$1"
  else
    cat "$1"
  fi
}

tidy() {
  tr -d '\000\r' | SECRETS=$scratch/secrets CODE=$code/ awk '
    function replace(text, old, new,    at, done) {
      for (done = ""; (at = index(text, old)) > 0; text = substr(text, at + length(old)))
        done = done substr(text, 1, at - 1) new
      return done text
    }
    BEGIN {
      while ((getline secret < ENVIRON["SECRETS"]) > 0) {
        gsub(/^[ \t]+|[ \t\r]+$/, "", secret)
        if (length(secret) >= 4) secrets[count++] = secret
      }
    }
    {
      line = $0
      for (i = 0; i < count; i++) line = replace(line, secrets[i], "[redacted]")
      print substr(replace(line, ENVIRON["CODE"], ""), 1, 500)
    }'
}

cr=$(printf '\r') bom=$(printf '\357\273\277')
mkdir -p "$scratch/home"
: >"$scratch/secrets"

# Fission reads stdout to its end before stderr, and waits for whatever holds either open.
(build) </dev/null >"$scratch/log" 2>&1 &
worker=$!
stop_when_late "$worker" >/dev/null 2>&1 &
watchdog=$!
wait "$worker" 2>/dev/null
status=$?
kill "$watchdog" 2>/dev/null

[ "$status" -eq 0 ] || rm -rf "$output"
mkdir -p "$output"
: >"$output/_functionapp_built"
excerpt "$scratch/log" | tidy
if [ "$status" -ne 0 ] && [ -e "$scratch/late" ]; then
  echo "functionapp: out of time"
else
  echo "functionapp: exit status $status"
fi

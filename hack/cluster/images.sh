# shellcheck shell=bash
# Builds images from plain directories and loads them into every node, with no
# Docker and no registry. Source it after lib.sh.

LAYERS=$STATE/layers

# Usage: layer NAME KEY COMMAND...
# Makes a layer of what the command puts in its working directory, unless one with this key exists.
layer() { once "layer-$1" "$2" build_layer "$1" "${@:3}"; }

build_layer() {
  local name=$1 root=$LAYERS/$1.root
  shift
  rm -rf "$root"
  mkdir -p "$root"
  (cd "$root" && "$@")
  # Modification times stay, because Python checks its bytecode against them.
  tar --create --file "$LAYERS/$name.tar" --directory "$root" --owner=0 --group=0 --numeric-owner --mode=a+rX .
  rm -rf "$root"
  sha256sum "$LAYERS/$name.tar" | cut -d' ' -f1 >"$LAYERS/$name.sha256"
}

# Usage: image REFERENCE CONFIG LAYER...
# CONFIG holds members of an OCI image configuration, as JSON.
image() {
  local reference=$1 config=$2 name ids="" files=""
  shift 2
  for name in "$@"; do
    ids+="${ids:+,}\"sha256:$(<"$LAYERS/$name.sha256")\""
    files+="${files:+,}\"$name.tar\""
  done
  config="{\"os\": \"linux\", \"architecture\": \"$(go env GOARCH)\", \"rootfs\": {\"type\": \"layers\", \"diff_ids\": [$ids]}, \"config\": {$config}}"
  local manifest="[{\"Config\": \"config.json\", \"RepoTags\": [\"$reference\"], \"Layers\": [$files]}]"
  once "image-${reference//[\/:]/-}" "$(digest <<<"$config")" load_image "$reference" "$config" "$manifest" "$@"
}

load_image() {
  say "Loading $1"
  echo "$2" >"$LAYERS/config.json"
  echo "$3" >"$LAYERS/manifest.json"
  shift 3
  import_image tar --create --directory "$LAYERS" manifest.json config.json "${@/%/.tar}"
}

# Usage: import_image COMMAND...
# The command prints the image's archive.
import_image() {
  local node
  for node in $(node_names); do "$@" | node_ctr "$node" images import - >/dev/null; done
}

# Usage: tag_image REFERENCE NEW_REFERENCE
tag_image() {
  local node
  for node in $(node_names); do node_ctr "$node" images tag --force "$1" "$2" >/dev/null; done
}

# Go programs built with cgo, and conda-forge's interpreters, need the host's C library.
fill_libc() {
  local libdir loader name
  libdir=$(dirname "$(ldd /bin/sh | awk '$1 ~ /^libc\.so/ { print $3 }')")
  loader=$(ldd /bin/sh | awk '$1 ~ /^\/.*\/ld-/ { print $1 }')
  cp --dereference --parents "$loader" .
  for name in c.so.6 m.so.6 dl.so.2 rt.so.1 util.so.1 pthread.so.0 resolv.so.2; do
    cp --dereference --parents "$libdir/lib$name" .
  done
  mkdir -m 1777 tmp
  mkdir etc root
  printf '%s\n' root:x:0:0::/root:/bin/sh nonroot:x:65532:65532::/:/bin/sh >etc/passwd
}

# The stock runtime images are Alpine, whose shell and tools are BusyBox too.
fill_busybox() {
  local applet
  mkdir -p bin usr/bin
  cp "$(command -v busybox)" bin/
  for applet in $(busybox --list); do [[ -e bin/$applet ]] || ln -s busybox "bin/$applet"; done
  ln -s /bin/env usr/bin/env
}

fill_interpreter() {
  mkdir -p usr/local
  cp --archive "$TOOLS/$1/bin" "$TOOLS/$1/lib" usr/local/
}

fill_frameworks() {
  mkdir -p usr/local/lib/python3.13
  cp --archive "$TOOLS/frameworks/lib/python3.13/site-packages" usr/local/lib/python3.13/
}

# Usage: fill_lean_interpreter TOOLSET PATH...
# Takes these paths alone, and the toolset's shared libraries that they link to.
fill_lean_interpreter() {
  local prefix target=$PWD/usr/local
  prefix=$(realpath "$TOOLS/$1")
  shift
  mkdir -p "$target"
  (
    cd "$prefix" || exit
    cp --archive --parents "$@" "$target"
    { echo "$1"; find "$@" -name '*.so'; } | xargs ldd |
      awk -v prefix="$prefix/" 'index($3, prefix) == 1 { print $3 }' | sort -u |
      xargs realpath --no-symlinks --relative-to=. | sort -u | xargs cp --dereference --parents --target-directory="$target"
  )
}

# Usage: files_layer NAME DIRECTORY PATH...
files_layer() {
  layer "$1" "$(find "${@:3}" -type f -print0 | sort -z | xargs -0 cat | digest)" fill_files "${@:2}"
}

fill_files() {
  mkdir -p "./$1"
  cp --recursive "${@:2}" "./$1"
}

load_base_images() {
  local key
  key=$(digest <"${BASH_SOURCE[0]}")
  layer libc "$key" fill_libc
  layer busybox "$key" fill_busybox
  image localhost/pause:local '"Entrypoint": ["/bin/sleep", "2147483647"]' libc busybox
  image localhost/busybox:local '"Env": ["PATH=/bin"]' libc busybox
  # A runtime that never serves, for the specs. It ends at SIGTERM, so its pods do not use up their grace period.
  image localhost/silent-env:local '"Entrypoint": ["/bin/sh", "-c", "trap exit TERM; sleep 2147483647 & wait"]' libc busybox
}

# Usage: load_standin LANGUAGE SERVER VARIABLE...
load_standin() {
  local variables
  variables=$(printf '"%s", ' "${@:3}" PATH=/usr/local/bin:/usr/bin:/bin)
  files_layer "$1-server" /app "$REPO/test/runtimes/$1"/*
  image "localhost/$1-env:local" "\"WorkingDir\": \"/app\", \"Env\": [${variables%, }], \"Cmd\": [\"$1\", \"$2\"]" \
    libc busybox "$1" "$1-server"
}

# Python and Node.js get two tags, so that tests can change an image.
load_runtime_images() {
  local runtimes=$REPO/test/runtimes path=PATH=/usr/local/bin:/usr/bin:/bin name
  layer python "$(readlink "$TOOLS/python")" fill_interpreter python
  layer node "$(readlink "$TOOLS/node")" fill_interpreter node
  layer ruby "$(readlink "$TOOLS/ruby")" fill_lean_interpreter ruby bin/{ruby,gem,bundle} lib/ruby
  layer perl "$(readlink "$TOOLS/perl")" fill_lean_interpreter perl bin/perl lib/perl5
  layer php "$(readlink "$TOOLS/php")" fill_lean_interpreter php bin/php
  files_layer python-server /app "$runtimes"/python/*.py
  files_layer node-server /usr/src/app "$runtimes"/nodejs/{server.js,package.json,node_modules}
  image localhost/python-env:local \
    "\"WorkingDir\": \"/app\", \"Env\": [\"$path\", \"PYTHONUNBUFFERED=1\"], \"Entrypoint\": [\"python3\"], \"Cmd\": [\"server.py\"]" \
    libc busybox python python-server
  image localhost/node-env:local \
    "\"WorkingDir\": \"/usr/src/app\", \"Env\": [\"$path\", \"NPM_CONFIG_UPDATE_NOTIFIER=false\"], \"Cmd\": [\"npm\", \"start\"]" \
    libc busybox node node-server
  for name in localhost/{python,node}-env; do
    tag_image "$name:local" "$name:next"
  done
  # These have no server of Fission's: only an interpreter, with Flask or Express.
  files_layer express /srv "$runtimes/nodejs/node_modules"
  image localhost/python:plain "\"Env\": [\"$path\"], \"User\": \"1000\"" libc python
  image localhost/node:plain "\"Env\": [\"$path\"], \"User\": \"1000\", \"WorkingDir\": \"/srv\"" libc node express
  # This one has the frameworks, which the cluster's package registry cannot supply to a build.
  layer frameworks "$(readlink "$TOOLS/frameworks")" fill_frameworks
  image localhost/python:frameworks "\"Env\": [\"$path\"]" libc busybox python frameworks
  load_standin ruby server.rb RUBYLIB=/app/lib RUBYOPT=-EUTF-8
  load_standin perl server.pl PERL5LIB=/app/lib
  load_standin php server.php
}

# Usage: load_program_image REFERENCE PROGRAM...
# The first program is the entrypoint.
load_program_image() {
  local name=${2##*/}
  files_layer "$name" / "${@:2}"
  image "$1" "\"User\": \"65532:65532\", \"Entrypoint\": [\"/$name\"]" libc "$name"
}

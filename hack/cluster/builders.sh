# shellcheck shell=bash
# The stand-ins for Fission's builder images, and the package registry that they
# install from. Source it after images.sh.

REGISTRY_HOST=registry.packages.svc.cluster.local
REGISTRY=http://$REGISTRY_HOST

# Usage: copy_programs PATH...
# Copies programs of the host to the same paths, with the libraries that they need.
copy_programs() {
  local program
  for program in "$@"; do
    cp --dereference --parents "$program" .
    { ldd "$program" || true; } | awk '$2 == "=>" { print $3 }' | xargs -r cp --dereference --parents --target-directory .
  done
}

# conda-forge's pip names its interpreter by a path of the host.
fill_pip() {
  mkdir -p usr/local/bin
  printf '#!/bin/sh\nexec python3 -m pip "$@"\n' | tee usr/local/bin/pip >usr/local/bin/pip3
  chmod +x usr/local/bin/*
}

# conda-forge has no Composer. Debian's comes with the PHP that it runs on without warnings.
fill_composer() {
  local extensions
  extensions=$(/usr/bin/php -r 'echo PHP_EXTENSION_DIR;')
  copy_programs /usr/bin/php "$extensions"/{ctype,iconv,intl,mbstring,phar}.so
  cp --recursive --dereference --parents /usr/bin/composer /usr/share/php /usr/share/zoneinfo/UTC .
  mkdir -p etc root/.composer
  printf 'extension=%s\n' ctype iconv intl mbstring phar >etc/php.ini
  printf '{"config": {"secure-http": false}, "repositories": [{"type": "composer", "url": "%s"}, {"packagist.org": false}]}' \
    "$REGISTRY/composer" >root/.composer/config.json
}

fill_build_script() { install -D "$REPO/test/runtimes/builders/$1.sh" usr/local/bin/build; }

# Usage: builder_image NAME "VARIABLE=VALUE..." LAYER...
builder_image() {
  local name=$1 variables="PATH=/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin $2"
  layer "$name-build" "$(digest <"$REPO/test/runtimes/builders/$name.sh")" fill_build_script "$name"
  image "localhost/$name-builder:local" "\"Env\": [\"${variables// /\", \"}\"]" libc busybox "${@:3}" builder "$name-build"
}

# Usage: recipe_layer NAME [KEY]
# Makes a layer with the function fill_NAME, again whenever that changes.
recipe_layer() { layer "$1" "$(declare -f "fill_$1" | digest)${2:-}" "fill_$1"; }

load_builder_images() {
  files_layer builder / "$CACHE/fission/builder"

  recipe_layer pip
  builder_image python "PIP_INDEX_URL=$REGISTRY/pypi PIP_TRUSTED_HOST=$REGISTRY_HOST PIP_DISABLE_PIP_VERSION_CHECK=1" python pip

  builder_image node "NPM_CONFIG_REGISTRY=$REGISTRY/npm/ NPM_CONFIG_UPDATE_NOTIFIER=false" node

  builder_image ruby "BUNDLE_MIRROR__ALL=$REGISTRY/rubygems/ BUNDLE_SILENCE_ROOT_WARNING=1 RUBYOPT=-EUTF-8" ruby

  recipe_layer composer
  builder_image php "PHPRC=/etc COMPOSER_HOME=/root/.composer COMPOSER_ALLOW_SUPERUSER=1" composer
}

deploy_package_registry() {
  local image
  go -C "$REPO/hack/tools" build -o "$STATE/bin/" ./packages
  image=localhost/packages:$(digest <"$STATE/bin/packages")
  load_program_image "$image" "$STATE/bin/packages"
  sed -e "s|@IMAGE@|$image|" -e "s|@URL@|$REGISTRY|" "$REPO/hack/cluster/packages.yaml" | kubectl apply --server-side --filename - >/dev/null
}

#!/usr/bin/env bash
# Usage: dist.sh DIRECTORY IMAGE OS/ARCH...
#
# Builds the release files. With RELEASE_LINKING=host, the operator and the plugin are linked from the packages
# that go build and go test have compiled already, which saves minutes but suits only this Linux machine.

source "$(dirname "$0")/lib.sh"

(($# >= 3)) || die "name a directory, an image and at least one platform, such as linux/amd64"
mkdir -p "$1"
out=$(cd "$1" && pwd) image=$2
shift 2
cd "$REPO" || exit
release=functionapp-operator-$(sed -n 's/^ *image: .*://p' config/manager/deployment.yaml)

for platform in "$@"; do
  grep -qFx -- "$platform" <<<"$(go tool dist list)" || die "$platform is no platform; go tool dist list names them"
  [[ ${RELEASE_LINKING:-} != host || $platform == "$(go env GOOS)/$(go env GOARCH)" ]] || die "RELEASE_LINKING=host cannot build for $platform"
done

# Usage: compile OS ARCH PACKAGE
compile() {
  # The guard runs in users' images, so it never links a C library.
  if [[ ${RELEASE_LINKING:-} == host && $3 != ./cmd/guard ]]; then
    # The C library's warnings are about lookups of hosts and users, which Go does itself in an image without its files.
    go build -ldflags='-s -w -linkmode=external -extldflags=-static' -o "$out/bin/$1-$2/" "$3" 2>&1 |
      sed -E '/^# |in function|statically linked applications/d' >&2
  else
    say "Building $3 for $1/$2"
    GOOS=$1 GOARCH=$2 CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o "$out/bin/$1-$2/" "$3"
  fi
}

# An earlier release's files would pass for part of this one.
rm -f "$out"/functionapp-operator-*.{tgz,oci.tar} "$out"/kubectl-fnapp-*.tar.gz
go run ./hack/release dist "$out" "$image"

folders=()
for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  compile "$os" "$arch" ./cmd/kubectl-fnapp
  cp LICENSE "$out/bin/$os-$arch/"
  tar -C "$out/bin/$os-$arch" -cf - LICENSE "kubectl-fnapp$(GOOS=$os go env GOEXE)" | gzip -n -1 >"$out/kubectl-fnapp-$os-$arch.tar.gz"
  if [[ $os == linux ]]; then
    compile "$os" "$arch" ./cmd/manager
    compile "$os" "$arch" ./cmd/guard
    folders+=("$arch=$out/bin/$os-$arch")
  fi
done
if ((${#folders[@]})); then go -C hack/tools run ./image "$out/$release.oci.tar" "$image" "${folders[@]}"; fi

cd "$out" || exit
if have sha256sum; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" -- *.* >SHA256SUMS
say "The release files are in $out"

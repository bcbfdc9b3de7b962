# shellcheck shell=bash
# The stand-ins for Fission's Go runtime and builder. Plain Fission's plugins load only in
# a server of their own toolchain, so both get the host's. Source it after builders.sh.

fill_bash() { copy_programs /bin/bash; }

# Plugins need cgo, so Go's builder needs a C compiler, a linker and the C library's headers.
fill_gcc() {
  local own name
  own=$(dirname "$(gcc -print-libgcc-file-name)")
  copy_programs /usr/bin/{gcc,as,ld} "$(gcc -print-prog-name=cc1)" "$(gcc -print-prog-name=collect2)"
  [[ ! -e /usr/bin/ld.gold ]] || copy_programs /usr/bin/ld.gold
  cp --recursive --dereference --parents "$own"/{include,crt*.o,libgcc*} "$(gcc -print-file-name=liblto_plugin.so)" .
  for name in {crt1,Scrt1,crti,crtn}.o lib{c,m,resolv}.so lib{c_nonshared,dl,pthread,rt}.a lib{gcc_s,mvec}.so.1; do
    name=$(realpath --no-symlinks "$(gcc -print-file-name="$name")")
    [[ ! -e $name ]] || cp --dereference --parents "$name" .
  done
  # Which files a header includes depends on the flags, and Go's own C code is compiled with both of these.
  for name in -D_GNU_SOURCE -U_GNU_SOURCE; do
    printf '#include <%s.h>\n' assert ctype dlfcn errno grp limits math netdb pthread pwd setjmp signal stdint stdio stdlib \
      string time ucontext unistd sys/{mman,socket,types} netinet/in arpa/nameser resolv | gcc -O2 "$name" -M -x c -
  done | grep -o '/[^ ]*' | sort -u | xargs cp --dereference --parents --target-directory .
}

fill_go() {
  mkdir -p usr/local/go
  tar --create --dereference --directory "$(go env GOROOT)" --exclude=testdata --exclude='*_test.go' --exclude=src/cmd \
    VERSION go.env bin pkg src | tar --extract --directory usr/local/go
}

# The packages of the standard library that every Go function's build compiles.
go_imports() { go -C "$REPO" list -f '{{join .Imports "\n"}}' ./internal/language/golang/entry/... | sort -u; }

# Compiling them takes half a minute, which every build would spend again. Plugins need
# other flags, and stay cold: only the benchmarks and an extended spec build one.
fill_go_cache() {
  local warm=$CACHE/go-builder
  go_imports | GOCACHE=$warm GOFLAGS='' CGO_ENABLED=0 xargs go list -export -deps >/dev/null
  mkdir -p var/cache
  cp --recursive "$warm" var/cache/go-build
  chmod -R a+w var/cache/go-build # A build may run as any user.
}

load_go_images() {
  recipe_layer bash
  recipe_layer gcc
  recipe_layer go "$(go env GOVERSION)"
  recipe_layer go_cache "$(go env GOVERSION)-$(go_imports | digest)"
  builder_image go "GOPROXY=$REGISTRY/go GOSUMDB=off GOTOOLCHAIN=local GOPATH=/usr GOCACHE=/var/cache/go-build" bash gcc go go_cache

  GOFLAGS='' go -C "$REPO" build -buildvcs=false -o "$STATE/bin/go-runtime/server" ./test/runtimes/go
  files_layer go-server / "$STATE/bin/go-runtime/server"
  image localhost/go-env:local '"WorkingDir": "/", "Entrypoint": ["/server"]' libc busybox bash go-server
}

# shellcheck shell=bash
# The image of the Git server that specs start: the host's git, behind test/gitserver. Source it after builders.sh.

fill_git() {
  local programs
  programs=$(git --exec-path)
  copy_programs "$programs"/git{,-http-backend}
  mkdir -p usr/bin
  ln -s "$programs/git" usr/bin/git
}

load_git_image() {
  go -C "$REPO" build -buildvcs=false -o "$STATE/bin/" ./test/gitserver/cmd/gitserver
  layer git "$(git --version | digest)" fill_git
  files_layer gitserver / "$STATE/bin/gitserver"
  image localhost/gitserver:local '"User": "65532:65532", "Env": ["PATH=/usr/bin:/bin"], "Entrypoint": ["/gitserver"]' libc busybox git gitserver
}

#!/bin/sh
# Replaces the code in this folder with one program, which serves its handlers to the guard.

[ -f go.mod ] || go mod init function
# The go command allows a byte order mark everywhere but here.
sed -i "1s/^$(printf '\357\273\277')//" go.mod
[ -f go.sum ] || [ -d vendor ] || go mod tidy

# The program is static, and so runs in any image, unless the code or one of its modules needs C.
uses_c=$(CGO_ENABLED=1 go list -deps -f '{{if and .CgoFiles (not .Standard)}}1{{end}}' . | head -n 1)
export CGO_ENABLED="${CGO_ENABLED:-${uses_c:-0}}"

output=$(mktemp -d)
go build -buildvcs=false -ldflags='-s -w' -o "$output/generate" ./_functionapp/generate
go list -f '{{.ImportPath}}/_functionapp/serve{{range .GoFiles}}{{"\n"}}{{.}}{{end}}{{range .CgoFiles}}{{"\n"}}{{.}}{{end}}' . |
  tr '\n' '\000' | xargs -0 "$output/generate"
rm "$output/generate"

# Without symbols and debugging data, linking takes half the time, and pods fetch less. Tracebacks need neither.
go build -buildvcs=false -ldflags='-s -w' -o "$output/function" .
pwd -P >"$output/function.root"

find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +
mv "$output"/* .
rmdir "$output"

#!/bin/sh
# Replaces the code in this folder with one program, which serves its handlers to the guard.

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

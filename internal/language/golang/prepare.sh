#!/bin/sh
# Gets the code in this folder ready for the compiler. $package is what will be built.

# The go command takes no notice of a main.GO.
find . -name '*.[Gg][Oo]' ! -name '*.go' -type f | while IFS= read -r file; do
  [ -e "${file%.*}.go" ] || mv "$file" "${file%.*}.go"
done
[ -f go.mod ] || go mod init function
# The go command allows a byte order mark everywhere but here. On macOS, sed has another -i.
sed "1s/^$(printf '\357\273\277')//" go.mod >_functionapp_go.mod
mv -f _functionapp_go.mod go.mod
[ -f go.sum ] || [ -d vendor ] || go mod tidy

# The program is static, and so runs in any image, unless the code or one of its modules needs C.
uses_c=$(CGO_ENABLED=1 go list -deps -f '{{if and .CgoFiles (not .Standard)}}1{{end}}' "${package:-.}" | head -n 1)
export CGO_ENABLED="${CGO_ENABLED:-${uses_c:-0}}"

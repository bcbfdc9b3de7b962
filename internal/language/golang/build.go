package golang

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"

	"functionapp.dev/operator/internal/language"
)

//go:embed entry/*/*.go
var sources embed.FS

//go:embed build.sh
var buildScript string

var programBuild = &language.Build{
	Manifest: "go.mod",
	Script:   buildScript,
	Compiles: true,
	Sources:  entrySources(),
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^(?:\./)?(?P<file>[^\s:/][^:]*\.go):(?P<line>\d+)(?::\d+)?: `),
		regexp.MustCompile(`^(?P<file>go\.mod):(?P<line>\d+)(?::\d+)?: `),
		regexp.MustCompile(`^(?:go: |\t\S+: )(?P<dependency>[^\s@]+)@v`),
		regexp.MustCompile(`^go: `),
	},
	Noise: regexp.MustCompile(`^(# \S+$|\tgo mod tidy$|go: (creating new go\.mod|to add module requirements|finding module|found \S+ in|downloading))`),
}

// entrySources puts the worker in a folder that the go command leaves out of patterns such as ./..., for its leading underscore.
func entrySources() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(sources, "entry/*/*.go") // Embedded files can always be read.
	for _, name := range names {
		files[language.ReservedPrefix+strings.TrimPrefix(name, "entry")], _ = sources.ReadFile(name)
	}
	return files
}

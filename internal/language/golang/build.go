package golang

import (
	"embed"
	"io/fs"
	"path"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed guard/*.go
var sources embed.FS

//go:embed build.sh
var buildScript string

var pluginBuild = &language.Build{
	Manifest: "go.mod",
	Script:   buildScript,
	Compiles: true,
	Sources:  guardSources(),
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^(?:\./)?(?P<file>[^\s:/][^:]*\.go):(?P<line>\d+)(?::\d+)?: `),
		regexp.MustCompile(`^(?P<file>go\.mod):(?P<line>\d+)(?::\d+)?: `),
		regexp.MustCompile(`^(?:go: |\t\S+: )(?P<dependency>[^\s@]+)@v`),
		regexp.MustCompile(`^go: `),
	},
	Noise: regexp.MustCompile(`^(# \S+$|\tgo mod tidy$|go: (creating new go\.mod|to add module requirements|finding module|found \S+ in|downloading))`),
}

// guardSources puts the guard in a folder that the go command leaves out of the user's module, for its leading underscore.
func guardSources() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(sources, "guard/*.go") // Embedded files can always be read.
	for _, name := range names {
		files[path.Join(language.ReservedPrefix+"_guard", path.Base(name))], _ = sources.ReadFile(name)
	}
	return files
}

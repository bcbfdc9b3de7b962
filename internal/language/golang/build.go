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

var (
	//go:embed prepare.sh
	prepareScript string
	//go:embed build.sh
	buildScript string
	//go:embed server.sh
	serverScript string
)

// serverBuild keeps the other files, which a program with its own main may read.
var serverBuild = &language.Build{
	Manifests: programBuild.Manifests, Script: "package=./...\n" + prepareScript + serverScript, Compiles: true,
	Causes: programBuild.Causes, Noise: programBuild.Noise,
}

var programBuild = &language.Build{
	Manifests: []string{"go.mod"},
	Script:    prepareScript + buildScript,
	Compiles:  true,
	Sources:   entrySources(),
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

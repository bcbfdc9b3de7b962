package nodejs

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed build.sh
var buildScript string

var build = &language.Build{
	Manifests: []string{"package.json"},
	Lists:     listsDependencies,
	Installed: "node_modules",
	Script:    buildScript,
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^npm (?:error|ERR!) (?:404 +(?:The requested resource )?'|notarget No matching version found for )(?P<dependency>@?[^@\s]+)@`),
		regexp.MustCompile(`^npm (error|ERR!) `),
	},
	Noise: regexp.MustCompile(`^npm (warn|WARN|notice)|^npm (error|ERR!)( 404)?$|A complete log of this run|` +
		`Note that you can also install from a|tarball, folder, http url`),
}

// listsDependencies reports whether a package.json seems to have dependencies. If it is invalid, npm reports that.
func listsDependencies(_ string, manifest []byte) bool {
	var lists struct{ Dependencies, OptionalDependencies map[string]any }
	if err := json.Unmarshal(bytes.TrimPrefix(manifest, []byte(language.BOM)), &lists); err != nil {
		return bytes.Contains(manifest, []byte("dependencies"))
	}
	return len(lists.Dependencies)+len(lists.OptionalDependencies) > 0
}

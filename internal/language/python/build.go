package python

import (
	_ "embed"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed build.sh
var buildScript string

var build = &language.Build{
	Manifest:  "requirements.txt",
	Lists:     regexp.MustCompile(`(?m)^\x{feff}?[ \t]*[^#\s\x{feff}]`).Match,
	Installed: "*.dist-info",
	Script:    buildScript,
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^ERROR: Could not find a version that satisfies the requirement (?P<dependency>[\w.-]+)`),
		regexp.MustCompile(`^ERROR: .*\(from line (?P<line>\d+) of (?P<file>[^)]+)\)`),
		regexp.MustCompile(`^(ERROR:|\s*error:|WARNING: Retrying)`),
	},
	Noise: regexp.MustCompile(`^WARNING: (Running pip as the 'root' user|Retrying \(Retry\(total=[1-9])|^\[notice\]`),
}

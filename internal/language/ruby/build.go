package ruby

import (
	_ "embed"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed build.sh
var buildScript string

var build = &language.Build{
	Manifests: []string{"Gemfile"},
	Script:    buildScript,
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^Could not find gem '(?P<dependency>[\w.-]+)`),
		regexp.MustCompile(`^Undefined local variable or method .(?P<dependency>\w+)' for Gemfile`),
		regexp.MustCompile(`^ #  from (?P<file>Gemfile):(?P<line>\d+)`),
		regexp.MustCompile(`^(\[!\]|Could not |Gem::|An error occurred|Bundler (could not|cannot))`),
	},
	Noise: regexp.MustCompile(`^(Fetching|Resolving dependencies|Using) `),
}

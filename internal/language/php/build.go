package php

import (
	_ "embed"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed build.sh
var buildScript string

var build = &language.Build{
	Manifests: []string{"composer.json"},
	Installed: "vendor",
	Script:    buildScript,
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^\s*- Root composer\.json requires (?P<dependency>[\w./-]+)`),
		regexp.MustCompile(`^\s*Parse error on line (?P<line>\d+)`),
		regexp.MustCompile(`^(Your requirements could not|Your lock file|\s*"\./composer\.json" does not)`),
	},
	Noise: regexp.MustCompile(`^(In \w+\.php line \d+:|install \[--|No composer\.lock file present|Read <https)`),
}

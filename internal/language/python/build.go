package python

import (
	_ "embed"
	"regexp"

	"functionapp.dev/operator/internal/language"
)

//go:embed build.sh
var buildScript string

// pyprojectReader is part of the script, because a further source file would make every app build again.
//
//go:embed pyproject.py
var pyprojectReader string

// listsDependencies errs towards a build, in which a real parser reads the file.
var listsDependencies = map[string]*regexp.Regexp{
	"requirements.txt": regexp.MustCompile(`(?m)^\x{feff}?[ \t]*[^#\s\x{feff}]`),
	"pyproject.toml":   regexp.MustCompile(`(?m)^[ \t]*(project\.)?dependencies[ \t]*=[ \t]*(\[(\s|#.*)*["']|\{)|^[ \t]*\[tool\.poetry\.dependencies\]`),
}

var build = &language.Build{
	Manifests: []string{"requirements.txt", "pyproject.toml"},
	Lists:     func(name string, manifest []byte) bool { return listsDependencies[name].Match(manifest) },
	Installed: "*.dist-info",
	Script:    "read_pyproject() {\npython3 - <<'END'\n" + pyprojectReader + "END\n}\n" + buildScript,
	Causes: []*regexp.Regexp{
		regexp.MustCompile(`^ERROR: Could not find a version that satisfies the requirement (?P<dependency>[\w.-]+)`),
		regexp.MustCompile(`^ERROR: .*\(from line (?P<line>\d+) of (?P<file>[^)]+)\)`),
		regexp.MustCompile(`^ERROR: (?P<file>pyproject\.toml) is not valid: .*\(at line (?P<line>\d+)`),
		regexp.MustCompile(`^(ERROR:|\s*error:|WARNING: Retrying)`),
	},
	Noise: regexp.MustCompile(`^WARNING: (Running pip as the 'root' user|Retrying \(Retry\(total=[1-9])|^\[notice\]`),
}

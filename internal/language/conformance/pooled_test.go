package conformance

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPooledPodIsFurnishedBeforeItsCodeLoads(t *testing.T) {
	// Each reads at its top level, and fails with what it read.
	quoting := map[string]files{
		python: {"main.py": `import os
e = os.environ
raise ValueError(" ".join([e["PLAIN"], e["TOKEN"], open(e["PATH_TO_FILE"]).read()]))`},
		nodejs: {"main.js": `const e = process.env
throw new Error([e.PLAIN, e.TOKEN, require("fs").readFileSync(e.PATH_TO_FILE, "utf8")].join(" "))`},
		ruby: {"main.rb": `raise [ENV['PLAIN'], ENV['TOKEN'], File.read(ENV['PATH_TO_FILE'])].join(' ')`},
		perl: {"main.pl": `open my $file, '<', $ENV{PATH_TO_FILE}; die join ' ', @ENV{qw(PLAIN TOKEN)}, <$file>;`},
		php: {"main.php": `<?php function handler() {}
throw new Exception(implode(' ', [getenv('PLAIN'), $_ENV['TOKEN'], file_get_contents($_SERVER['PATH_TO_FILE'])]));`},
	}
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startPod(t, name, quoting[name], func(p *pod) {
			p.write("variables/TOKEN", "hunter2")
			p.write("fetched/colour", "green")
			p.config.Env = map[string]string{"PLAIN": "grüße=$HOME", "PATH_TO_FILE": p.path("configs/team/theme/colour")}
			p.config.EnvDirs = []string{p.path("variables"), p.path("absent")}
			p.config.Links = map[string]string{p.path("configs/team/theme"): p.path("fetched")}
			p.config.SecretEnv = []string{"TOKEN"}
		})
		p.Expect(p.settled().Error.Message).To(ContainSubstring("grüße=$HOME [redacted] green"))
	})
}

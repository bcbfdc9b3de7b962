package conformance

import (
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAPooledPodGetsItsVariablesAndFilesBeforeItsCodeLoads(t *testing.T) {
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
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startPod(t, name, quoting[name], fromPool, func(p *pod) {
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

func TestAPooledPodRefusesASecondFunction(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, fromPool)
		p.Expect(p.specialize().status).To(Equal(http.StatusConflict))
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

func TestAWarmedUpPodStopsARunawayFirstCall(t *testing.T) {
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startSample(t, name, fromPool, withTimeout(500*time.Millisecond))
		p.expectRefusal(p.get("/?do=spin"), http.StatusGatewayTimeout, "Timeout", "500ms")
		p.Expect(p.get("/").body).To(Equal("1"), "the same process answers")
	})
}

func TestAWarmPodStartsItsWorkerAheadOfTheCode(t *testing.T) {
	t.Parallel()
	for _, survives := range []bool{true, false} {
		var early []int
		p := startSample(t, python, fromPool, func(p *pod) {
			p.whileWarm = func() {
				p.Expect(p.get("/").status).To(Equal(http.StatusServiceUnavailable))
				p.Expect(p.specialize().status).To(Equal(http.StatusBadRequest), "there is no package yet")
				early = descendants(p.process.Command.Process.Pid)
				p.Expect(early).To(HaveLen(1))
				if !survives {
					p.Expect(syscall.Kill(early[0], syscall.SIGKILL)).To(Succeed())
					p.Eventually(p.processes).Should(BeZero())
				}
			}
		})
		p.Expect(p.get("/").body).To(Equal("1"))
		p.Expect(slices.Equal(descendants(p.process.Command.Process.Pid), early)).To(Equal(survives))
	}
}

func TestOnlyTheFilesOfSecretsAreRedactedInAPool(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": "print('green and hunter2')\n" + pyRight}, fromPool, func(p *pod) {
		p.write("secrets/team/theme/colour", "green")
		p.write("secrets/team/api/key", "hunter2")
		p.config.PublicDirs = []string{p.path("secrets/team/theme")}
	})
	p.Eventually(p.log).Should(ContainSubstring("green and [redacted]"))
}

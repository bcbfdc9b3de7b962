package build_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/language"
)

// run does what Fission's builder does with a job's command, and returns the log and the output.
func run(t *testing.T, job *build.Job, code files, limit time.Duration, env ...string) (string, files) {
	t.Helper()
	g, volume := NewWithT(t), t.TempDir()
	source, output := filepath.Join(volume, "source"), filepath.Join(volume, "source-output")
	all := maps.Clone(code)
	for name, content := range job.Files() {
		all[name] = string(content)
	}
	write(g, source, all)

	words := strings.Fields(job.Command(limit))
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	var log, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = source, &log, &stderr
	command.Env = append(append(os.Environ(), env...), "SRC_PKG="+source, "DEPLOY_PKG="+output)
	g.Expect(command.Run()).To(Succeed(), "Fission would run it five times")
	g.Expect(stderr.String()).To(BeEmpty(), "Fission hangs on much stderr")

	built := files{}
	g.Expect(fs.WalkDir(os.DirFS(output), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		g.Expect(entry.Type().IsRegular()).To(BeTrue(), "Fission would not unpack "+path)
		content, err := os.ReadFile(filepath.Join(output, path))
		built[path] = string(content)
		return err
	})).To(Succeed())
	g.Expect(built).To(HaveKey("_functionapp_built"), "the sweeper would leave it")
	delete(built, "_functionapp_built")
	return log.String(), built
}

func write(g Gomega, folder string, content files) {
	for name, text := range content {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)).To(Succeed())
	}
}

func commanded(command string, code files) *build.Job {
	return build.For(specOf("python", code, &v1alpha1.Build{Command: command}), language.Language{})
}

func TestWhatACommandLeavesIsServed(t *testing.T) {
	for name, c := range map[string]struct {
		command    string
		code, want files
	}{
		"in place":      {"echo made >b", files{".a": "1"}, files{".a": "1", "b": "made\n"}},
		"in DEPLOY_PKG": {`mkdir "$DEPLOY_PKG"` + "\r\n" + `cp "$SRC_PKG/a" "$DEPLOY_PKG/b"`, files{"a": "1"}, files{"b": "1"}},
		"by a script from Windows": {
			"./build.sh", files{"build.sh": "\ufeff#!/bin/sh\r\nrm build.sh\r\necho made >b\r\n"}, files{"b": "made\n"},
		},
		"without links": {
			"mkdir -p node_modules/.bin; ln -s ../../lib/a node_modules/.bin/a; ln -s lib other; ln -s nothing dangling",
			files{"lib/a": "1"}, files{"lib/a": "1", "other/a": "1"},
		},
		"while something that it started runs on": {"sleep 3 &", files{"a": "1"}, files{"a": "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log, built := run(t, commanded(c.command, c.code), c.code, time.Minute)
			NewWithT(t).Expect(build.Succeeded(log)).To(BeTrue(), log)
			NewWithT(t).Expect(built).To(Equal(c.want))
		})
	}
}

func TestACommandReplacesAnInstallerAndPrecedesACompiler(t *testing.T) {
	g, code := NewWithT(t), files{"Needs.TXT": "1\n"}
	rules := &language.Build{Manifests: []string{"needs.txt"}, Script: "cat needs.txt >>steps"}
	steps := func(own *v1alpha1.Build) string {
		_, built := run(t, build.For(specOf("any", code, own), language.Language{Build: rules}), code, time.Minute)
		return built["steps"]
	}
	g.Expect(steps(nil)).To(Equal("1\n"))
	g.Expect(steps(&v1alpha1.Build{Command: "echo own >>steps"})).To(Equal("own\n"))
	rules.Compiles = true
	g.Expect(steps(&v1alpha1.Build{Command: "echo own >>steps"})).To(Equal("own\n1\n"))
}

func TestAFailureIsToldBrieflyAndWithoutSecrets(t *testing.T) {
	g, code, secrets := NewWithT(t), files{"main.py": ""}, t.TempDir()
	write(g, secrets, files{"TOKEN": "s3cret.*[value]\n"})
	job := commanded(`set -x
awk 'BEGIN { for (i = 0; i < 50000; i++) print "noise " i; while (i-- > 0) printf "long"; print "" }' >&2
echo "$SRC_PKG/main.py:3:1: bad token $TOKEN"
false
echo not reached`, code)
	log, built := run(t, job, code, time.Minute, build.SecretsVariable+"="+secrets)
	g.Expect(len(log)).To(BeNumerically("<", 10_000))
	g.Expect(log).NotTo(ContainSubstring("s3cret"))
	g.Expect(built).To(BeEmpty())
	g.Expect(job.Explain(log)).To(Equal(&v1alpha1.Failure{Reason: v1alpha1.ReasonBuildFailed, File: "main.py", Line: 3, Message: "bad token [redacted]"}))
}

func TestABuildStopsItselfAndSaysWhereItWas(t *testing.T) {
	t.Parallel()
	code := files{"main.py": ""}
	job := commanded(`printf connecting; while [ -d "$SRC_PKG" ]; do sleep 1; done`, code)
	log, _ := run(t, job, code, 2*time.Second)
	NewWithT(t).Expect(job.Explain(log)).To(Equal(v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded, "Its last output was:\nconnecting")))
}

//go:build unix

package local

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// toolchain says how this machine stands in for a language's runtime image and builder.
type toolchain struct {
	// program must be on PATH, and title names it with its oldest version. versionCheck are arguments with which an older one fails.
	program, title string
	versionCheck   []string
	// debian and homebrew are the commands that install it.
	debian, homebrew string

	// install makes what the user has installed available in the sandbox.
	install func(context.Context, *setup) error
	// needs are what the worker itself lacks if its load error matches.
	needs []need
	// missingImport matches a load error about a dependency of the app's, and installer returns the command that installs those.
	missingImport *regexp.Regexp
	installer     func(*setup) string
}

type need struct {
	sign        *regexp.Regexp
	title, cure string
}

// missingTool is the lack of an interpreter, or of a library that the worker needs.
type missingTool struct{ title, cure string }

func (m missingTool) Error() string {
	return fmt.Sprintf("this app needs %s, which this machine lacks; install it with: %s", m.title, m.cure)
}

func (t toolchain) missing() error {
	if runtime.GOOS == "darwin" {
		return missingTool{t.title, t.homebrew}
	}
	return missingTool{t.title, t.debian + " (on Debian or Ubuntu)"}
}

func (s *setup) install(ctx context.Context) error {
	t, known := toolchains[s.language.Name]
	if !known {
		return nil // A server with an image of its own.
	}
	// A virtualenv may bring the program. A server may not need it.
	err := t.install(ctx, s)
	if (err != nil || s.Spec.Server == nil) && s.lookPath(t.program) == "" {
		return t.missing()
	}
	return err
}

// lookPath searches the app's PATH, which a virtualenv may lead.
func (s *setup) lookPath(program string) string {
	for _, folder := range filepath.SplitList(s.env["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// checkTools looks for the cause of a failed load in the machine. It comes after the failure, so that no good save waits for it.
func (s *setup) checkTools(ctx context.Context, message string) error {
	t := toolchains[s.language.Name]
	if t.versionCheck != nil {
		check := exec.CommandContext(ctx, s.lookPath(t.program), t.versionCheck...)
		if check.Env = s.environ(); check.Run() != nil {
			return t.missing()
		}
	}
	for _, n := range t.needs {
		if n.sign.MatchString(message) {
			return missingTool{n.title, s.inVirtualenv(n.cure)}
		}
	}
	return nil
}

// installCure returns the command that installs the app's dependencies, if a load has failed for lack of one.
func (s *setup) installCure(message string) string {
	if t := toolchains[s.language.Name]; t.missingImport != nil && t.missingImport.MatchString(message) {
		return s.inVirtualenv(t.installer(s))
	}
	return ""
}

// inFolder returns a command that works from any folder.
func (s *setup) inFolder(command string) string { return "cd " + quote(s.folder) + " && " + command }

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

package guard

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// Runtime tells the guard how to run a language's worker. docs/guard.md describes what a worker must do.
type Runtime struct {
	// Name is the language's, and selects the Runtime on the guard's command line.
	Name string
	// Interpreter is the command, with its flags, that runs Main. Main is then one of Files.
	// Without an Interpreter, Main is a program in the app's package.
	Interpreter []string
	Main        string
	Files       embed.FS
	// Concurrent says that one worker takes many calls at once. Otherwise each call in flight needs a worker, unless that reports otherwise.
	Concurrent bool
	// ExplainCrash, if set, reads the cause and the place from the last output of a worker that has crashed. Its Message is about a load.
	ExplainCrash func(codeDir, output string) LoadError
}

// ServerRuntime is the Runtime of an app that brings its own server, whose command comes with the Config.
var ServerRuntime = Runtime{Name: "server", Concurrent: true}

//go:embed *.go faults/*.go mirror/*.go output/*.go redact/*.go server/*.go spool/*.go worker/*.go
var program embed.FS

// Digest changes with the code of the guard or of this worker, and with nothing else in an operator release.
func (r Runtime) Digest() string {
	sum := sha256.New()
	fmt.Fprintln(sum, r.Interpreter, r.Main, r.Concurrent)
	for _, files := range []embed.FS{program, r.Files} {
		// Embedded files can always be read.
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
				content, _ := files.ReadFile(name)
				fmt.Fprintf(sum, "%s %d\n%s", name, len(content), content)
			}
			return nil
		})
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

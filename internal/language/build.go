package language

import (
	"io/fs"
	"regexp"
)

// Build is how a language's code is built in Fission's builder. What comes out
// knows no app, revision or setting: each instance adds its Guard to a copy of it.
type Build struct {
	// Needed reports whether code has to be built even without a build.command.
	Needed func(code fs.FS) bool
	// Script runs under "sh -e" in the folder of the code, and leaves there what is to be served.
	Script string
	// Compiles says that nothing can be served without Script, so that a
	// build.command runs before it and not in its place.
	Compiles bool
	// Sources, if set, returns files to build along with the user's, such as a guard that must be compiled.
	Sources func(code fs.FS) map[string][]byte

	// Causes match the line of a failed build's output where its cause begins,
	// the most telling first. Groups named file and line give the place.
	Causes []*regexp.Regexp
	// Noise, if set, matches the lines of that output which tell a user nothing.
	Noise *regexp.Regexp
}

// Has returns a Needed that looks for a file at the top of the code.
func Has(name string) func(fs.FS) bool {
	return func(code fs.FS) bool {
		_, err := fs.Stat(code, name)
		return err == nil
	}
}

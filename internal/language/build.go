package language

import "regexp"

// Build is how a language's code is built in Fission's builder. What comes out
// knows no app, revision or setting: each instance adds its Guard to a copy of it.
type Build struct {
	// Compiles says that all code needs Script, so that a build.command runs before it and not in its place.
	Compiles bool
	// Manifest is the file at the top of the code that lists its dependencies.
	Manifest string
	// Lists, if set, reports whether a Manifest has anything to install.
	Lists func(manifest []byte) bool
	// Installed, if set, matches a folder at the top of code that comes with its dependencies.
	Installed string

	// Script runs under "sh -e" in the folder of the code, and leaves there what is to be served.
	Script string
	// Sources are built along with the user's files, as a guard that must be compiled is.
	Sources map[string][]byte

	// Causes match the lines of a failed build's output that say what is wrong. Groups named
	// file and line give the place, and one named dependency is looked up in the Manifest.
	Causes []*regexp.Regexp
	// Noise, if set, matches the lines of that output which tell a user nothing.
	Noise *regexp.Regexp
}

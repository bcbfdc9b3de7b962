// Package language is what the operator knows about each language. Every
// language has a folder here and one line in the catalogue package.
package language

import (
	"cmp"

	"functionapp.dev/operator/internal/guard"
)

// Language turns a user's files into something that the guard serves.
type Language struct {
	// Name is the canonical spelling, in lower case.
	Name    string
	Aliases []string
	// Variant is the "ml" of python-ml: the same language on images of the administrator's.
	Variant string
	// Image and BuilderImage are the pinned stock images. A language without a builder has no BuilderImage.
	Image, BuilderImage string
	// InlineFile is the name that spec.code.inline is given.
	InlineFile string
	// Extensions end the names of source files.
	Extensions []string
	// Check is the static check.
	Check Check
	// IsApp, if set, reports whether the entrypoint looks like a whole app. Only the worker knows for sure.
	IsApp func(files map[string][]byte, entrypoint string) bool
	// Compile, if set, returns the files that the worker needs beside the user's own.
	Compile func(code Code) (map[string][]byte, error)
	// Build is nil for a language that has only build.command.
	Build *Build

	// Worker tells the guard how to run the code.
	Worker guard.Runtime
	// Server says what differs if the app brings its own server.
	Server Server
}

// Server is how a language's code is built and run as a program of its own.
type Server struct {
	// Build, if set, replaces the language's.
	Build *Build
	// Command is the default, if there can be one.
	Command []string
	// SearchPaths is that of guard.Server. It makes what a build has installed available.
	SearchPaths map[string]string
}

// AsServer returns the language as it is for an app with a server. Any file may be the first that such a program loads, so none is checked.
func (l Language) AsServer() Language {
	l.Worker, l.Build = guard.ServerRuntime, cmp.Or(l.Server.Build, l.Build)
	l.Check = func(map[string][]byte, string) Findings { return Findings{} }
	l.IsApp = func(map[string][]byte, string) bool { return true }
	return l
}

// FullName is the canonical spelling, with the variant if there is one.
func (l Language) FullName() string {
	if l.Variant == "" {
		return l.Name
	}
	return l.Name + "-" + l.Variant
}

// ReservedPrefix starts the name of every file that the operator adds to a package.
const ReservedPrefix = guard.FilePrefix

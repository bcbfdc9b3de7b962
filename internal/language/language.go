// Package language is what the operator knows about each language. Every
// language has a folder here and one line in the catalogue package.
package language

import "functionapp.dev/operator/internal/guard"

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
	// Build is nil for a language that has only build.command.
	Build *Build

	// Worker tells the guard how to run the code.
	Worker guard.Runtime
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

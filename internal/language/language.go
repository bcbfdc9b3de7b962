// Package language is what the operator knows about each language. Every
// language has a folder here and one line in the catalogue package.
package language

import (
	"io/fs"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
)

// Language turns a user's files into something that Fission's stock runtime serves.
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

	// Guard returns the files to put beside the user's. Their names start with ReservedPrefix.
	Guard func(guard.Config) map[string][]byte
	// GuardEntrypoint is the Function's functionName.
	GuardEntrypoint string
	// Container returns what the runtime container needs beyond its name, image,
	// resources and the user's settings: its command, variables and probes.
	Container func(guard.Config) corev1.Container
	// WarmUp, if set, has a pool's container prepare for the guard while it waits for an app.
	WarmUp func(*corev1.Container)
	// PreloadedGuard, if set, is the guard's sources. A pool's container finds them in WarmUpVariable, and its package
	// then brings only the settings: unpacking and compiling the guard would double a cold start.
	PreloadedGuard fs.FS
	// PooledHead, if set, names a built file that the stock server can load with the rest of the package appended to it. A
	// pool's pod gets the package in that form, so that a cold start does not wait for Fission to unpack it.
	PooledHead string
}

// WarmUpVariable carries into a pool's container what it needs to warm up. The user's code does not see it.
const WarmUpVariable = "FUNCTIONAPP_WARM_UP"

// FullName is the canonical spelling, with the variant if there is one.
func (l Language) FullName() string {
	if l.Variant == "" {
		return l.Name
	}
	return l.Name + "-" + l.Variant
}

// ReservedPrefix starts the name of every file that a guard adds to a package.
const ReservedPrefix = guard.FilePrefix

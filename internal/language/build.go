package language

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxManifest bounds what is read of a manifest in an archive.
const maxManifest = 1 << 20

// Build describes how a language's code is built in Fission's builder. The output is the same
// for every app and setting. Each instance adds the guard's settings to a copy of it.
type Build struct {
	// Compiles is true if all code needs Script. A build.command then runs before Script, and does not replace it.
	Compiles bool
	// Manifests are the files at the top of the code that can list its dependencies. The first that does so is used.
	Manifests []string
	// Lists, if set, reports whether a manifest has anything to install.
	Lists func(name string, manifest []byte) bool
	// Installed, if set, matches a folder at the top of code that comes with its dependencies.
	Installed string

	// Script runs under "sh -e" in the folder of the code, and leaves there what is to be served.
	Script string
	// Sources are built along with the user's files, as a worker that must be compiled is.
	Sources map[string][]byte

	// Causes match the lines of a failed build's output that say what is wrong. Groups named
	// file and line give the place, and one named dependency is looked up in the manifest.
	Causes []*regexp.Regexp
	// Noise, if set, matches the lines of that output which tell a user nothing.
	Noise *regexp.Regexp
}

// NeededBy reports whether files have to be built even without a build.command. The receiver may be nil.
func (b *Build) NeededBy(files map[string][]byte) bool {
	if b == nil || b.Compiles {
		return b != nil
	}
	for name := range files {
		top, _, isFolder := strings.Cut(name, "/")
		if installed, _ := path.Match(b.Installed, top); installed && isFolder {
			return false
		}
	}
	return b.ManifestOf(files) != ""
}

// ManifestOf returns the usual name of the file that lists the dependencies, or "" if there are none.
func (b *Build) ManifestOf(files map[string][]byte) string {
	for _, manifest := range b.Manifests {
		for name, content := range files {
			if strings.EqualFold(name, manifest) && (b.Lists == nil || b.Lists(manifest, content)) {
				return manifest
			}
		}
	}
	return ""
}

// IsManifest goes by the name alone. The receiver may be nil.
func (b *Build) IsManifest(name string) bool {
	return b != nil && slices.ContainsFunc(b.Manifests, func(manifest string) bool { return strings.EqualFold(name, manifest) })
}

// Needed is NeededBy for code that is too large to hold in memory.
func (b *Build) Needed(code fs.FS) bool {
	outline := map[string][]byte{}
	entries, _ := fs.ReadDir(code, ".") // What cannot be read cannot be built either.
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			outline[name+"/"] = nil
		} else if b.IsManifest(name) {
			outline[name] = head(code, name)
		}
	}
	return b.NeededBy(outline)
}

func head(code fs.FS, name string) []byte {
	file, err := code.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxManifest))
	return content
}

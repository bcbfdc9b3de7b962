package pack

import (
	"bytes"
	"path"
	"slices"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language"
)

// lockFiles are read by installers, beside each language's manifest.
var lockFiles = []string{"package-lock.json", "go.sum", "Gemfile.lock", "composer.lock"}

// isCode reports whether a runtime, an installer or a shell reads a file, so that its encoding is no part of its meaning.
func isCode(name string, content []byte, lang language.Language) bool {
	return lang.IsSource(name) || slices.Contains(lockFiles, name) ||
		isManifest(lang, name) ||
		path.Ext(name) == ".sh" || source.IsText(content) && bytes.HasPrefix(bytes.TrimPrefix(content, []byte(language.BOM)), []byte("#!"))
}

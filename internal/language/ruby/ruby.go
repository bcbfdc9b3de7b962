// Package ruby checks, builds and runs Ruby functions.
package ruby

import (
	"path"

	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/ruby/worker"
)

// Language describes Ruby.
func Language() language.Language {
	return language.Language{
		Name:         "ruby",
		Aliases:      []string{"rb"},
		Image:        "ghcr.io/fission/ruby-env:1.32.0",
		BuilderImage: "ghcr.io/fission/ruby-builder:1.32.0",
		InlineFile:   "main.rb",
		Extensions:   []string{".rb"},
		Check:        check,
		Build:        build,
		Worker:       worker.Runtime,
	}
}

// check leaves syntax to Ruby itself, and methods too, since any file may define one in many ways.
func check(files map[string][]byte, _ string) language.Findings {
	for name := range files {
		if path.Ext(name) == ".rb" {
			return language.Findings{}
		}
	}
	return language.Findings{Failure: language.NoEntrypoint("", "there is no .rb file; put def handler in main.rb")}
}

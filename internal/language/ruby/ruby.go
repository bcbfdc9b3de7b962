// Package ruby runs Ruby functions on Fission's stock runtime.
package ruby

import (
	"embed"
	"path"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

//go:embed guard/*.rb
var sources embed.FS

//go:embed boot.rb
var boot string

// Language describes Ruby.
func Language() language.Language {
	return language.Language{
		Name:            "ruby",
		Aliases:         []string{"rb"},
		Image:           "ghcr.io/fission/ruby-env:1.32.0",
		BuilderImage:    "ghcr.io/fission/ruby-builder:1.32.0",
		InlineFile:      "main.rb",
		Extensions:      []string{".rb"},
		Check:           check,
		Build:           build,
		Guard:           func(c guard.Config) map[string][]byte { return guard.Files(sources, c) },
		GuardEntrypoint: "_functionapp_guard",
		Container:       language.Supervised("ruby", "-e", boot, "--"),
		PreloadedGuard:  sources,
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

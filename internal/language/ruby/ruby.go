// Package ruby checks, builds and runs Ruby functions.
package ruby

import (
	"path"
	"regexp"
	"slices"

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
		Extensions:   []string{".rb", ".ru"},
		IsApp:        func(files map[string][]byte, entrypoint string) bool { return rackupFile(files, entrypoint) != "" },
		Check:        check,
		Build:        build,
		Worker:       worker.Runtime,
	}
}

// check leaves syntax to Ruby itself, and methods too, since any file may define one in many ways.
func check(files map[string][]byte, entrypoint string) language.Findings {
	if file := rackupFile(files, entrypoint); file != "" {
		return language.RequireFile(files, []string{file}, "set entrypoint to the file that runs the Rack app", language.TopFiles(files, ".rb", ".ru"))
	}
	for name := range files {
		if path.Ext(name) == ".rb" {
			return language.Findings{}
		}
	}
	return language.Findings{Failure: language.NoEntrypoint("", "there is no .rb file; put def handler in main.rb, or a Rack app in config.ru")}
}

var handler = regexp.MustCompile(`(?m)^\x{feff}?def (handler|main)\b`)

// rackupFile mirrors the worker's method of that name.
func rackupFile(files map[string][]byte, entrypoint string) string {
	if path.Ext(entrypoint) == ".ru" {
		return entrypoint
	}
	_, found := files["config.ru"]
	if !found || entrypoint != "" || slices.ContainsFunc(language.TopFiles(files, ".rb"), func(name string) bool { return handler.Match(files[name]) }) {
		return ""
	}
	return "config.ru"
}

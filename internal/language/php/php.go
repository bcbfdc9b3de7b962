// Package php checks, builds and runs PHP functions.
package php

import (
	"path"
	"strings"

	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/php/worker"
)

// Language describes PHP.
func Language() language.Language {
	return language.Language{
		Name:         "php",
		Aliases:      []string{"php7", "php8"},
		Image:        "ghcr.io/fission/php-env:1.32.0",
		BuilderImage: "ghcr.io/fission/php-builder:1.32.0",
		InlineFile:   "main.php",
		Extensions:   []string{".php"},
		Check:        check,
		Build:        build,
		Worker:       worker.Runtime,
	}
}

// check looks only for the entrypoint's file: no parser in Go follows PHP's grammar closely enough to refuse code.
func check(files map[string][]byte, entrypoint string) language.Findings {
	top := language.TopFiles(files, ".php")
	file, _, divided := strings.Cut(entrypoint, "::")
	if !divided {
		if extension := path.Ext(entrypoint); extension == "" {
			file = ""
		} else {
			file = strings.TrimSuffix(entrypoint, extension) + ".php"
		}
	}
	wanted := []string{file, file + ".php"}
	if file == "" {
		if len(top) == 1 {
			return language.Findings{}
		}
		wanted = []string{"main.php", "index.php"}
	}
	return language.RequireFile(files, wanted, "set entrypoint to file.php::function", top)
}

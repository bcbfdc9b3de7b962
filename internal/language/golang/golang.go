// Package golang checks, builds and runs Go functions.
package golang

import (
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/golang/worker"
)

// Language describes Go.
func Language() language.Language {
	return language.Language{
		Name:         "go",
		Aliases:      []string{"golang"},
		Image:        "ghcr.io/fission/go-env-1.26:1.34.0",
		BuilderImage: "ghcr.io/fission/go-builder-1.26:1.34.0",
		InlineFile:   "main.go",
		Extensions:   []string{".go"},
		Check:        Check,
		Build:        programBuild,
		Worker:       worker.Runtime,
		Server:       language.Server{Build: serverBuild, Command: []string{"server"}, SearchPaths: map[string]string{"PATH": "_functionapp_bin"}},
	}
}

// Package python checks, builds and runs Python functions.
package python

import (
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/python/worker"
)

// Language describes Python.
func Language() language.Language {
	return language.Language{
		Name:         "python",
		Aliases:      []string{"python3", "py"},
		Image:        "ghcr.io/fission/python-env:1.35.0",
		BuilderImage: "ghcr.io/fission/python-builder:1.35.0",
		Build:        build,
		InlineFile:   "main.py",
		Extensions:   []string{".py"},
		Check:        check,
		IsApp:        isApp,
		Worker:       worker.Runtime,
		Server:       language.Server{SearchPaths: map[string]string{"PYTHONPATH": "_functionapp_packages", "PATH": "_functionapp_packages/bin"}},
	}
}

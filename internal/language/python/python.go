// Package python runs Python functions on Fission's stock runtime.
package python

import (
	"embed"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

//go:embed guard/*.py
var sources embed.FS

//go:embed warm_up.py
var warmUpScript string

// Language describes Python.
func Language() language.Language {
	return language.Language{
		Name:            "python",
		Aliases:         []string{"python3", "py"},
		Image:           "ghcr.io/fission/python-env:1.35.0",
		BuilderImage:    "ghcr.io/fission/python-builder:1.35.0",
		Build:           build,
		InlineFile:      "main.py",
		Extensions:      []string{".py"},
		Check:           check,
		Guard:           func(c guard.Config) map[string][]byte { return guard.Files(sources, c) },
		GuardEntrypoint: "_functionapp_guard.handler",
		Container:       guard.Container,
		WarmUp:          warmUp,
		PreloadedGuard:  sources,
	}
}

func warmUp(runtime *corev1.Container) {
	runtime.Command = []string{"python3", "-c", warmUpScript}
}

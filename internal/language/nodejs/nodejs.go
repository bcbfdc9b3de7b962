// Package nodejs checks, builds and runs JavaScript and TypeScript code.
package nodejs

import (
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/nodejs/worker"
)

// Language describes Node.js.
func Language() language.Language {
	return language.Language{
		Name:         "nodejs",
		Aliases:      []string{"node", "node.js", "javascript", "js", "typescript", "ts"},
		Image:        "ghcr.io/fission/node-env-22:1.35",
		BuilderImage: "ghcr.io/fission/node-builder-22:1.35",
		Build:        build,
		InlineFile:   "main.js",
		Extensions:   extensions,
		Check:        check,
		IsApp:        isApp,
		Compile:      compile,
		Worker:       worker.Runtime,
	}
}

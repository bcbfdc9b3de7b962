// Package worker holds the files that run Ruby code under the guard.
package worker

import (
	"embed"

	"functionapp.dev/operator/internal/guard"
)

//go:embed *.rb
var files embed.FS

// Runtime tells the guard how to run them.
var Runtime = guard.Runtime{Name: "ruby", Interpreter: []string{"ruby"}, Main: "worker.rb", Files: files}

// Package worker holds the files that run JavaScript code under the guard.
package worker

import (
	"embed"

	"functionapp.dev/operator/internal/guard"
)

//go:embed *.cjs
var files embed.FS

// Runtime tells the guard how to run them.
var Runtime = guard.Runtime{Name: "nodejs", Interpreter: []string{"node"}, Main: "worker.cjs", Files: files, Concurrent: true}

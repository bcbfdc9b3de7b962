// Package worker holds the files that run Python code under the guard.
package worker

import (
	"embed"

	"functionapp.dev/operator/internal/guard"
)

//go:embed *.py
var files embed.FS

// Runtime tells the guard how to run them.
var Runtime = guard.Runtime{Name: "python", Interpreter: []string{"python3", "-u"}, Main: "_functionapp_worker.py", Files: files}

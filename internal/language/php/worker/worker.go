// Package worker holds the files that run PHP code under the guard.
package worker

import (
	"embed"

	"functionapp.dev/operator/internal/guard"
)

//go:embed *.php
var files embed.FS

// Runtime tells the guard how to run them.
var Runtime = guard.Runtime{Name: "php", Interpreter: []string{"php"}, Main: "worker.php", Files: files}

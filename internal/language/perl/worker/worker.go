// Package worker holds the files that run Perl code under the guard.
package worker

import (
	"embed"

	"functionapp.dev/operator/internal/guard"
)

//go:embed *.pl
var files embed.FS

// Runtime tells the guard how to run them.
var Runtime = guard.Runtime{Name: "perl", Interpreter: []string{"perl"}, Main: "worker.pl", Files: files}

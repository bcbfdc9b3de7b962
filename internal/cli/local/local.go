// Package local serves a folder on this machine, with the guard and the workers of a pod.
//
// Each save is packed into a temporary folder, and loaded by a guard in a process of its own.
// A proxy plays Fission's router, and sends calls to the latest guard that has loaded.
package local

import (
	"io"

	"functionapp.dev/operator/internal/cli/pack"
)

// Options say what to serve, and where.
type Options struct {
	Folder string
	// Pack's Env holds NAME=value, or a NAME whose value is this process's. It overrides EnvFiles, as a later file does an earlier one.
	Pack     pack.Options
	EnvFiles []string
	// Port is on loopback. 0 takes a free one.
	Port int

	// Out and ErrOut get the app's log. They must be safe for concurrent use.
	Out, ErrOut io.Writer
	// Say shows the user one line, which may quote the app.
	Say func(line string)
}

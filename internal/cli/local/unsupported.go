//go:build !unix

package local

import (
	"context"
	"errors"
)

// Run fails, because the guard needs process groups and signals.
func Run(context.Context, Options) error {
	return errors.New("run works only on Linux and macOS; use the Linux plugin in WSL, or try the folder on a cluster with kubectl fnapp deploy --watch")
}

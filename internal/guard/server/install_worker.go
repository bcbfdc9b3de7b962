package server

import (
	"errors"
	"os"

	"functionapp.dev/operator/internal/guard"
)

// InstallWorker puts a worker's files into home. An init container can run more than once, so it replaces earlier ones.
func InstallWorker(home string, runtime guard.Runtime) error {
	return errors.Join(os.RemoveAll(filesDir(home)), os.CopyFS(filesDir(home), runtime.Files))
}

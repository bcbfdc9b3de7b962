package server

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"functionapp.dev/operator/internal/guard"
)

func filesDir(home string) string { return filepath.Join(home, "worker") }

// Install copies this program and a worker into home, for a container of another image and another user.
func Install(home string, runtime guard.Runtime) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := InstallWorker(home, runtime); err != nil {
		return err
	}
	return copyFile(program, filepath.Join(home, "guard"), 0o755)
}

// InstallWorker copies only the worker.
func InstallWorker(home string, runtime guard.Runtime) error {
	// An init container can run more than once.
	return errors.Join(os.RemoveAll(filesDir(home)), os.CopyFS(filesDir(home), runtime.Files))
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

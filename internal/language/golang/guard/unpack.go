package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	volume = cmp.Or(os.Getenv("USERFUNCVOL"), "/userfunc")
	// fetched is a folder, or in a pool's pod one file: this plugin, followed by a zip of the rest.
	fetched = filepath.Join(volume, "deployarchive")
)

func readPackageFile(name string) ([]byte, error) {
	if isFolder(fetched) {
		return os.ReadFile(filepath.Join(fetched, name))
	}
	rest, err := zip.OpenReader(fetched)
	if err != nil {
		return nil, err
	}
	defer rest.Close()
	return fs.ReadFile(rest, name)
}

// unpacked returns the path of a file of the package.
func unpacked(name string) (string, error) {
	if isFolder(fetched) {
		return filepath.Join(fetched, name), nil
	}
	rest, err := zip.OpenReader(fetched)
	if err != nil {
		return "", err
	}
	defer rest.Close()
	from, err := rest.Open(name)
	if err != nil {
		return "", err
	}
	defer from.Close()
	to, err := os.Create(filepath.Join(volume, "_functionapp_"+name))
	if err != nil {
		return "", err
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{to}, from, make([]byte, 256<<10)) // A file would copy with a small buffer of its own.
	return to.Name(), errors.Join(err, to.Close())
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

//go:build unix

package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxTempDir leaves room for a worker's socket, whose whole path may have 104 bytes on macOS.
const maxTempDir = 64

// sandbox is the temporary folder that stands in for a pod's file system. It is no security boundary.
type sandbox string

func newSandbox() (sandbox, error) {
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil || !filepath.IsAbs(parent) || len(parent) > maxTempDir {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "fnapp-")
	if err != nil {
		return "", fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
	}
	s := sandbox(dir)
	for _, folder := range []string{s.code(), s.home(), s.image(), s.temp()} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			return "", errors.Join(err, s.remove())
		}
	}
	return s, nil
}

func (s sandbox) code() string { return filepath.Join(string(s), "code") }

// home is the guard's.
func (s sandbox) home() string { return filepath.Join(string(s), "home") }

// image is where a worker starts, and finds the libraries that it needs itself.
func (s sandbox) image() string { return filepath.Join(string(s), "image") }

func (s sandbox) temp() string { return filepath.Join(string(s), "tmp") }

func (s sandbox) remove() error { return os.RemoveAll(string(s)) }

// write adds files to the code.
func (s sandbox) write(files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(s.code(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// linkEntries links what a folder of installed packages holds, if it exists, and keeps what is there already.
// With one link to the whole folder, a library's cache would land in the user's.
func linkEntries(from, to string) error {
	entries, _ := os.ReadDir(from) // The import that then fails is named.
	for _, entry := range entries {
		name := entry.Name()
		source, link := filepath.Join(from, name), filepath.Join(to, name)
		err := os.MkdirAll(to, 0o700)
		switch {
		case err != nil, strings.HasPrefix(name, ".") && name != ".bin":
		case strings.HasPrefix(name, "@"): // An npm scope, whose packages may be spread over a workspace.
			err = linkEntries(source, link)
		default:
			err = os.Symlink(source, link)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

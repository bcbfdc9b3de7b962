package git

import (
	"archive/tar"
	"io"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxIgnoreBytes bounds all the ignore files of a folder together, since their rules are held in memory.
const maxIgnoreBytes = 256 << 10

// ignoreFiles is the file system from which package exclude reads a tree's ignore files.
type ignoreFiles struct {
	commit *Commit
	top    plumbing.Hash
	read   map[string]bool
	size   int64
}

func newIgnoreFiles(commit *Commit, top plumbing.Hash) *ignoreFiles {
	return &ignoreFiles{commit: commit, top: top, read: map[string]bool{}}
}

func (f *ignoreFiles) Open(name string) (fs.File, error) {
	entry, err := f.commit.findFile(f.top, name)
	if err != nil {
		return nil, err
	}
	content, err := f.commit.blob(entry.Hash)
	if err != nil {
		return nil, err
	}
	if !f.read[name] {
		f.read[name], f.size = true, f.size+content.Size()
	}
	if f.size > maxIgnoreBytes {
		return nil, refuse("the ignore files, %.100q among them, are larger than the limit of %d KiB; shorten them", name, maxIgnoreBytes>>10)
	}
	return openFile{io.NopCloser(content), &tar.Header{Name: name, Size: content.Size()}}, nil
}

type openFile struct {
	io.ReadCloser
	header *tar.Header
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.header.FileInfo(), nil }

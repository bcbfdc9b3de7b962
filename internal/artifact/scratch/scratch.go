// Package scratch provides temporary files, so that large archives are never held in memory.
package scratch

import (
	"fmt"
	"io"
	"os"
)

// File is a temporary file that is written once and then read. It is unlinked at once, so not even a crash leaves it behind.
type File struct {
	file *os.File
	size int64
}

// New returns an empty file in the folder that TMPDIR names. The caller must Close it.
func New() (*File, error) {
	file, err := os.CreateTemp("", "functionapp-")
	if err != nil {
		return nil, fmt.Errorf("the operator needs a writable volume at %s: %w", os.TempDir(), err)
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return &File{file: file}, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	f.size += int64(n)
	return n, err
}

// Content reads what has been written so far.
func (f *File) Content() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.size) }

// Close frees the space.
func (f *File) Close() { _ = f.file.Close() }

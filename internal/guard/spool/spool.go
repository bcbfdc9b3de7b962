// Package spool holds the bodies of requests and replies, so that a slow caller never keeps a worker
// waiting. A few small ones stay in memory, and the rest go to disk. Both are bounded.
package spool

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
)

const (
	maxMemoryForOne = 256 << 10
	maxMemory       = 2 << 20
)

// ErrFull means that there is no room for a body now.
var ErrFull = errors.New("no room to hold the body")

// Spool makes bodies that share its limits.
type Spool struct {
	dir          string
	memory, disk budget
}

// New returns a Spool that keeps up to maxDisk bytes in dir.
func New(dir string, maxDisk int64) *Spool {
	s := &Spool{dir: dir}
	s.memory.free.Store(maxMemory)
	s.disk.free.Store(maxDisk)
	return s
}

type budget struct{ free atomic.Int64 }

func (b *budget) take(size int64) bool {
	for {
		free := b.free.Load()
		if free < size || b.free.CompareAndSwap(free, free-size) {
			return free >= size
		}
	}
}

// Body is written once, and can then be read any number of times. It must be closed.
type Body struct {
	budget         *budget
	size, reserved int64
	// A Body has either data or a file.
	data []byte
	file *os.File
}

// Open returns an empty Body for size bytes, or for any number if size is negative. It takes room on
// disk only as it is filled, so that uploads which announce much and send little keep out no other.
func (s *Spool) Open(size int64) (*Body, error) {
	if size >= 0 && size <= maxMemoryForOne && s.memory.take(size) {
		return &Body{budget: &s.memory, reserved: size, data: make([]byte, size)}, nil
	}
	file, err := os.CreateTemp(s.dir, "body")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFull, err)
	}
	_ = os.Remove(file.Name()) // The space comes back when the file is closed, also after a crash.
	return &Body{budget: &s.disk, file: file}, nil
}

// Reserve makes sure of room for size bytes in all, and reports whether it could.
func (b *Body) Reserve(size int64) bool {
	if size > b.reserved && !b.budget.take(size-b.reserved) {
		return false
	}
	b.reserved = max(b.reserved, size)
	return true
}

// Fill reads the content. It returns the reader's error, or one that wraps ErrFull.
func (b *Body) Fill(from io.Reader) error {
	if b.file == nil {
		n, err := io.ReadFull(from, b.data)
		b.size = int64(n)
		return err
	}
	// The buffer is small, because a thousand slow uploads each hold one.
	_, err := io.CopyBuffer(fileWriter{b}, from, make([]byte, 16<<10))
	return err
}

type fileWriter struct{ *Body }

func (w fileWriter) Write(data []byte) (int, error) {
	if !w.Reserve(w.size + int64(len(data))) {
		return 0, ErrFull
	}
	n, err := w.file.Write(data)
	if w.size += int64(n); err != nil {
		return n, fmt.Errorf("%w: %w", ErrFull, err)
	}
	return n, nil
}

// Size is the length of the content.
func (b *Body) Size() int64 { return b.size }

// Reader returns the content from its start.
func (b *Body) Reader() io.Reader {
	if b.file == nil {
		return bytes.NewReader(b.data)
	}
	return io.NewSectionReader(b.file, 0, b.size)
}

// Close gives the room back.
func (b *Body) Close() {
	if b.file != nil {
		_ = b.file.Close()
	}
	b.budget.free.Add(b.reserved)
	b.reserved = 0
}

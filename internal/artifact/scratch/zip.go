package scratch

import (
	"archive/zip"
	"errors"
	"io"
	"math"
)

// ErrLongIndex says that a zip has too many entries to be opened.
var ErrLongIndex = errors.New("the zip holds too many files")

// OpenZip opens an untrusted zip. The table of contents is read into memory before
// its entries can be counted, so maxIndexBytes limits it.
func OpenZip(content *io.SectionReader, maxIndexBytes int64) (*zip.Reader, error) {
	metered := &meteredReader{content, maxIndexBytes}
	archive, err := zip.NewReader(metered, content.Size())
	if metered.left < 0 {
		return nil, ErrLongIndex
	}
	metered.left = math.MaxInt64
	if errors.Is(err, zip.ErrInsecurePath) {
		return archive, nil // Nothing is unpacked by its path here.
	}
	return archive, err
}

type meteredReader struct {
	io.ReaderAt
	left int64
}

func (m *meteredReader) ReadAt(to []byte, offset int64) (int, error) {
	if m.left -= int64(len(to)); m.left < 0 {
		return 0, ErrLongIndex
	}
	return m.ReaderAt.ReadAt(to, offset)
}

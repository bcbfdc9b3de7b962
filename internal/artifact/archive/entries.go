package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"functionapp.dev/operator/internal/artifact/scratch"
)

const (
	// maxIndexBytes is ample for a zip's table of contents with MaxEntries.
	maxIndexBytes = 12 << 20
	// maxTarBytes leaves room for a long header and padding beside each entry.
	maxTarBytes = MaxUnpackedBytes + MaxEntries*2048
)

// entry is a member of an archive of either format.
type entry struct {
	name    string
	mode    fs.FileMode
	size    int64
	content func() (io.ReadCloser, error)
	// zipped is set for a member of a zip, which need not be compressed again.
	zipped *zip.File
}

// walker visits an archive's entries in order, as often as it is called.
type walker func(visit func(entry) error) error

// open detects the format from the content, not from the URL.
func open(content *io.SectionReader) (walker, error) {
	magic := make([]byte, 2)
	_, _ = content.ReadAt(magic, 0) // What is shorter matches nothing.
	switch {
	case bytes.Equal(magic, []byte("PK")):
		return openZip(content)
	case bytes.Equal(magic, []byte{0x1f, 0x8b}):
		return func(visit func(entry) error) error { return walkTar(content, visit) }, nil
	}
	return nil, invalidError("the archive is neither a zip nor a tar.gz; pack it as one of those")
}

func openZip(content *io.SectionReader) (walker, error) {
	archive, err := scratch.OpenZip(content, maxIndexBytes)
	if errors.Is(err, scratch.ErrLongIndex) {
		return nil, errTooMany
	} else if err != nil {
		return nil, err
	}
	return func(visit func(entry) error) error {
		for _, file := range archive.File {
			// Older tools on Windows separate folders with backslashes.
			e := entry{strings.ReplaceAll(file.Name, `\`, "/"), file.Mode(), int64(min(file.UncompressedSize64, MaxUnpackedBytes+1)), file.Open, file}
			switch {
			case strings.HasSuffix(e.name, "/"):
				e.mode = fs.ModeDir
			case file.Flags&1 != 0:
				return invalidErrorf("%.100q in the archive is encrypted; pack it without a password", e.name)
			case file.Method != zip.Store && file.Method != zip.Deflate:
				return invalidErrorf("%.100q in the archive is compressed with method %d; use deflate, the usual one", e.name, file.Method)
			}
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func walkTar(content *io.SectionReader, visit func(entry) error) error {
	unzipped, err := gzip.NewReader(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: unzipped, N: maxTarBytes}
	archive := tar.NewReader(limited)
	for {
		header, err := archive.Next()
		switch {
		case limited.N == 0:
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Typeflag == tar.TypeXGlobalHeader: // git archive puts the commit here.
			continue
		}
		e := entry{name: header.Name, mode: header.FileInfo().Mode(), size: header.Size}
		e.content = func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }
		if header.Typeflag == tar.TypeLink {
			e.mode = fs.ModeSymlink
		}
		if err := visit(e); err != nil {
			return err
		}
	}
}

// invalidError says what is wrong with an archive. Its text is shown to the user.
type invalidError string

func (r invalidError) Error() string { return string(r) }

func invalidErrorf(format string, args ...any) error {
	return invalidError(fmt.Sprintf(format, args...))
}

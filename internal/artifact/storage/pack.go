package storage

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/scratch"
)

// maxIndexBytes bounds the table of contents of a stored zip, such as a build's output, at some 200,000 files.
const maxIndexBytes = 32 << 20

// Recipe describes a Package's archive: a zip with further files laid over it.
type Recipe struct {
	// Base is a zip: a stored one, or a literal of any size.
	Base  fv1.Archive
	Files map[string][]byte
	// Head, if Base has an entry of that name, takes it out and puts its content before the zip, as in a self-extracting one.
	Head string
}

// Literal wraps a zip.
func Literal(content []byte) fv1.Archive {
	return fv1.Archive{Type: fv1.ArchiveTypeLiteral, Literal: content}
}

// AsLiteral returns the archive if it can be made from memory, and fits in a Package.
func (r Recipe) AsLiteral() (fv1.Archive, bool) {
	if r.Base.URL != "" || !fits(int64(len(r.Base.Literal))) {
		return fv1.Archive{}, false
	}
	var packed bytes.Buffer
	err := r.write(&packed, sectionOf(r.Base.Literal))
	return Literal(packed.Bytes()), err == nil && fits(int64(packed.Len()))
}

// Pack makes the archive on disk. It returns a literal if that fits in a Package, and uploads it otherwise.
func (c *Client) Pack(ctx context.Context, namespace string, recipe Recipe) (fv1.Archive, error) {
	base := sectionOf(recipe.Base.Literal)
	if recipe.Base.URL != "" {
		downloaded, err := scratch.New()
		if err != nil {
			return fv1.Archive{}, err
		}
		defer downloaded.Close()
		if err := c.Download(ctx, namespace, recipe.Base, downloaded); err != nil {
			return fv1.Archive{}, err
		}
		base = downloaded.Content()
	}
	packed, err := scratch.New()
	if err != nil {
		return fv1.Archive{}, err
	}
	defer packed.Close()
	buffered := bufio.NewWriterSize(packed, 64<<10)
	if err := errors.Join(recipe.write(buffered, base), buffered.Flush()); err != nil {
		return fv1.Archive{}, fmt.Errorf("packing the code: %w", err)
	}
	if content := packed.Content(); fits(content.Size()) {
		literal, err := io.ReadAll(content)
		return Literal(literal), err
	}
	return c.Upload(ctx, namespace, packed.Content())
}

// write copies the entries of the base as they are compressed, with their modes.
func (r Recipe) write(to io.Writer, content *io.SectionReader) error {
	base, err := scratch.OpenZip(content, maxIndexBytes)
	if err != nil {
		return err
	}
	head, headSize, err := r.writeHead(to, base)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	archive.SetOffset(headSize)
	buffer := make([]byte, min(content.Size(), 32<<10))
	for _, entry := range base.File {
		if _, replaced := r.Files[entry.Name]; replaced || entry == head {
			continue
		}
		if err := copyEntry(archive, entry, buffer); err != nil {
			return err
		}
	}
	return errors.Join(source.Files(r.Files).AddTo(archive), archive.Close())
}

func (r Recipe) writeHead(to io.Writer, base *zip.Reader) (head *zip.File, size int64, err error) {
	at := slices.IndexFunc(base.File, func(entry *zip.File) bool { return entry.Name == r.Head })
	if r.Head == "" || at < 0 {
		return nil, 0, nil
	}
	content, err := base.File[at].Open()
	if err != nil {
		return nil, 0, err
	}
	size, err = io.Copy(to, content)
	return base.File[at], size, errors.Join(err, content.Close())
}

// copyEntry is the zip writer's Copy, which would allocate a buffer for each file.
func copyEntry(archive *zip.Writer, entry *zip.File, buffer []byte) error {
	from, err := entry.OpenRaw()
	if err != nil {
		return err
	}
	to, err := archive.CreateRaw(&entry.FileHeader)
	if err == nil {
		_, err = io.CopyBuffer(to, from, buffer)
	}
	return err
}

func fits(size int64) bool { return size < fv1.ArchiveLiteralSizeLimit }

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

package storage

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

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
	// Derive, if set, makes yet more files from those of the base.
	Derive func(*zip.Reader) (map[string][]byte, error)
}

// Literal wraps a zip.
func Literal(content []byte) fv1.Archive {
	return fv1.Archive{Type: fv1.ArchiveTypeLiteral, Literal: content}
}

// AsLiteral builds the archive in memory. It reports false if the base is stored, or the result does not fit in a Package.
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
	if err := recipe.write(packed, base); err != nil {
		return fv1.Archive{}, fmt.Errorf("packing the code: %w", err)
	}
	if content := packed.Content(); fits(content.Size()) {
		literal, err := io.ReadAll(content)
		return Literal(literal), err
	}
	return c.Upload(ctx, namespace, packed.Content())
}

// write copies the base's entries with their modes, without compressing them again, and adds Files.
func (r Recipe) write(to io.Writer, content *io.SectionReader) error {
	base, err := scratch.OpenZip(content, maxIndexBytes)
	if err != nil {
		return err
	}
	if r.Derive != nil {
		derived, err := r.Derive(base)
		if err != nil {
			return err
		}
		maps.Copy(derived, r.Files)
		r.Files = derived
	}
	archive := zip.NewWriter(to)
	for _, entry := range base.File {
		if _, replaced := r.Files[entry.Name]; replaced {
			continue
		}
		if err := archive.Copy(entry); err != nil {
			return err
		}
	}
	return errors.Join(source.Files(r.Files).AddTo(archive), archive.Close())
}

func fits(size int64) bool { return size < fv1.ArchiveLiteralSizeLimit }

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// Package archives makes the zip and tar.gz files that tests deploy.
package archives

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
)

// File is an archive entry. A name that ends in a slash is a directory.
type File struct {
	Name, Text string
	// Mode is 0644 by default. With fs.ModeSymlink, Text is the target.
	Mode fs.FileMode
	// Zeros is the number of zero bytes that follow Text.
	Zeros int64
}

// Zip packs files in the given order.
func Zip(files ...File) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate}
		header.SetMode(cmp.Or(file.Mode, 0o644))
		entry, err := archive.CreateHeader(header)
		must(err)
		file.writeTo(entry)
	}
	must(archive.Close())
	return packed.Bytes()
}

// TarGz packs files as git archive does, after a header that names the commit.
func TarGz(files ...File) []byte {
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	must(err)
	archive := tar.NewWriter(compressor)
	must(archive.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "0123abcd"}}))
	for _, file := range files {
		header := &tar.Header{Name: file.Name, Mode: int64(cmp.Or(file.Mode, 0o644).Perm()), Size: int64(len(file.Text)) + file.Zeros}
		if file.Mode&fs.ModeSymlink != 0 {
			header.Typeflag, header.Linkname, header.Size, file.Text = tar.TypeSymlink, file.Text, 0, ""
		}
		must(archive.WriteHeader(header))
		file.writeTo(archive)
	}
	must(archive.Close())
	must(compressor.Close())
	return packed.Bytes()
}

func (f File) writeTo(entry io.Writer) {
	_, err := io.WriteString(entry, f.Text)
	must(err)
	zeros := make([]byte, min(f.Zeros, 1<<20))
	for left := f.Zeros; left > 0; left -= int64(len(zeros)) {
		_, err := entry.Write(zeros[:min(left, int64(len(zeros)))])
		must(err)
	}
}

// Noise returns incompressible content, the same on every call.
func Noise(size int) string {
	content := make([]byte, size)
	_, err := rand.NewChaCha8([32]byte{}).Read(content)
	must(err)
	return string(content)
}

// Sum returns the checksum for code.archive.sha256.
func Sum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

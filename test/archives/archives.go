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
	"strings"
)

// File is a member of an archive. A name that ends in a slash is a folder.
type File struct {
	Name, Text string
	// Mode is 0644 by default. With fs.ModeSymlink, Text is the target.
	Mode fs.FileMode
	// Zeros follow the text.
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
		check(err)
		file.writeTo(entry)
	}
	check(archive.Close())
	return packed.Bytes()
}

// TarGz packs files as git archive does, after a header that names the commit.
func TarGz(files ...File) []byte {
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	check(err)
	archive := tar.NewWriter(compressor)
	check(archive.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "0123abcd"}}))
	for _, file := range files {
		header := &tar.Header{Name: file.Name, Mode: int64(cmp.Or(file.Mode, 0o644).Perm()), Size: int64(len(file.Text)) + file.Zeros}
		if file.Mode&fs.ModeSymlink != 0 {
			header.Typeflag, header.Linkname, header.Size, file.Text = tar.TypeSymlink, file.Text, 0, ""
		}
		check(archive.WriteHeader(header))
		file.writeTo(archive)
	}
	check(archive.Close())
	check(compressor.Close())
	return packed.Bytes()
}

func (f File) writeTo(entry io.Writer) {
	_, err := io.Copy(entry, strings.NewReader(f.Text))
	check(err)
	zeros := make([]byte, min(f.Zeros, 1<<20))
	for left := f.Zeros; left > 0; left -= int64(len(zeros)) {
		_, err := entry.Write(zeros[:min(left, int64(len(zeros)))])
		check(err)
	}
}

// Noise is content that does not compress. It is the same each time.
func Noise(size int) string {
	content := make([]byte, size)
	_, err := rand.NewChaCha8([32]byte{}).Read(content)
	check(err)
	return string(content)
}

// Sum is what code.archive.sha256 must be.
func Sum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

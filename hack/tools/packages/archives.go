package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"maps"
	"slices"
	"strings"
)

// The archives hold no times and no folders, so their checksums never change.

func (f files) zip() string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := archive.Create(name)
		check(err)
		write(entry, f[name])
	}
	check(archive.Close())
	return out.String()
}

func (f files) tar() string {
	var out strings.Builder
	archive := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		check(archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(f[name]))}))
		write(archive, f[name])
	}
	check(archive.Close())
	return out.String()
}

func gzipped(content string) string {
	var out strings.Builder
	compressor := gzip.NewWriter(&out)
	write(compressor, content)
	check(compressor.Close())
	return out.String()
}

func md5Of(content string) string { return fmt.Sprintf("%x", md5.Sum([]byte(content))) }

func sha256Of(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func write(to io.Writer, content string) {
	_, err := io.WriteString(to, content)
	check(err)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Package source turns a FunctionApp into the files and settings of a revision, and validates them. It does no I/O.
package source

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"functionapp.dev/operator/api/v1alpha1"
)

// Files maps slash-separated relative paths to their content.
type Files map[string][]byte

// FilesOf returns a revision's files, text and binary.
func FilesOf(spec v1alpha1.FunctionRevisionSpec) Files {
	files := make(Files, len(spec.Files)+len(spec.BinaryFiles))
	for name, text := range spec.Files {
		files[name] = []byte(text)
	}
	for name, content := range spec.BinaryFiles {
		files[name] = content
	}
	return files
}

// CodeDigest identifies a revision's code, whatever its settings.
func CodeDigest(spec v1alpha1.FunctionRevisionSpec) string {
	if archive := spec.Archive; archive != nil {
		return strings.TrimSuffix("sha256:"+archive.SHA256+"/"+archive.Root, "/")
	}
	return Digest(spec)
}

// Digest identifies the paths and their content. It is the same in every release.
func (f Files) Digest() string {
	sum := sha256.New()
	for _, name := range f.names() {
		fmt.Fprintf(sum, "%d:%s%d:", len(name), name, len(f[name]))
		sum.Write(f[name])
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

// Zip packs the files in name order, with no times. The same files give the
// same bytes, but Go may change its compressor: identify code by Digest.
func (f Files) Zip() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if err := errors.Join(f.AddTo(archive), archive.Close()); err != nil {
		panic(err) // Only a path that Snapshot refuses can fail a write to memory.
	}
	return out.Bytes()
}

// AddTo writes the files into a zip. They have no modes, so scripts with a #! line and Linux programs are made executable.
func (f Files) AddTo(archive *zip.Writer) error {
	for _, name := range f.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if header.SetMode(0o644); bytes.HasPrefix(f[name], []byte("#!")) || bytes.HasPrefix(f[name], []byte("\x7fELF")) {
			header.SetMode(0o755)
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f[name]); err != nil {
			return err
		}
	}
	return nil
}

func (f Files) names() []string {
	return slices.Sorted(maps.Keys(f))
}

// storeIn is the inverse of FilesOf. Content alone decides which map a file goes to.
func (f Files) storeIn(spec *v1alpha1.FunctionRevisionSpec) {
	for name, content := range f {
		if IsText(content) {
			spec.Files = with(spec.Files, name, v1alpha1.FileText(content))
		} else {
			spec.BinaryFiles = with(spec.BinaryFiles, name, v1alpha1.FileBytes(bytes.Clone(content)))
		}
	}
}

// IsText reports whether content can be a string of the API.
func IsText(content []byte) bool { return utf8.Valid(content) && !bytes.Contains(content, []byte{0}) }

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

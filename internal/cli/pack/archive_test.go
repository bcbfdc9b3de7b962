package pack

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/app/source"
)

func TestLargeCodeGoesToAnArchiveThatDoesNotHoldItself(t *testing.T) {
	g := NewWithT(t)
	folder := tree{"main.py": python, "model.bin": strings.Repeat("\x00", 3*source.MaxBytes), "last.zip": "PK"}.write(t)
	last, err := os.Stat(filepath.Join(folder, "last.zip"))
	g.Expect(err).NotTo(HaveOccurred())
	packed, _, err := Pack(t.Context(), folder, Options{ArchiveURL: "https://files.example.com/a.zip", Outputs: []fs.FileInfo{last}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(packed.YAML)).To(ContainSubstring("%x", sha256.Sum256(packed.Archive)))
	archive, err := zip.NewReader(bytes.NewReader(packed.Archive), int64(len(packed.Archive)))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fs.Glob(archive, "*")).To(Equal([]string{"main.py", "model.bin"}))
}

package archive

import (
	"archive/zip"
	"bytes"
	"io"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// The names are fuzzed apart from the bytes, since few changes to an archive get past its checksums.
func FuzzAnArchiveIsRefusedOrUnpacksWithinItsFolder(f *testing.F) {
	f.Fuzz(func(t *testing.T, content []byte, nameA, nameB, entrypoint string) {
		g := NewWithT(t)
		if len(content) == 0 {
			content = zipOfEmptyFiles(g, nameA, nameB)
		}
		var out bytes.Buffer
		_, failure, err := Repack(t.Context(), sectionOf(content), entrypoint, &out)
		g.Expect(err).NotTo(HaveOccurred())
		if failure != nil {
			return
		}
		code, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
		g.Expect(err).NotTo(HaveOccurred())
		seen := map[string]bool{}
		for _, entry := range code.File {
			g.Expect(filepath.IsLocal(entry.Name) && entry.Mode().IsRegular() && !seen[entry.Name]).To(BeTrue(), entry.Name)
			seen[entry.Name] = true
			file, err := entry.Open()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(io.Copy(io.Discard, file)).To(BeEquivalentTo(entry.UncompressedSize64))
		}
	})
}

func zipOfEmptyFiles(g Gomega, names ...string) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range names {
		g.Expect(archive.CreateHeader(&zip.FileHeader{Name: name[:min(len(name), 1000)]})).Error().NotTo(HaveOccurred())
	}
	g.Expect(archive.Close()).To(Succeed())
	return content.Bytes()
}

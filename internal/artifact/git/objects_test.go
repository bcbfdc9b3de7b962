package git

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/artifact/archive"
)

func packOf(count uint32, objects ...[]byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), count), slices.Concat(objects...)...)
}

// packed is an object that claims a size. base is set for a delta.
func packed(kind plumbing.ObjectType, size int, base, content []byte) []byte {
	out := bytes.NewBuffer(append(binary.AppendUvarint([]byte{0x80 | byte(kind)<<4 | byte(size&0x0f)}, uint64(size>>4)), base...))
	compressor := zlib.NewWriter(out)
	_, _ = compressor.Write(content)
	_ = compressor.Close()
	return out.Bytes()
}

// deltaPack holds the file "abc", and a delta of it that claims a size.
func deltaPack(size uint64, instructions ...byte) []byte {
	base := plumbing.ComputeHash(plumbing.BlobObject, []byte("abc"))
	delta := append(binary.AppendUvarint([]byte{3}, size), instructions...)
	return packOf(2, packed(plumbing.BlobObject, 3, nil, []byte("abc")), packed(plumbing.REFDeltaObject, len(delta), base[:], delta))
}

func TestLimitsHoldBeforeAnythingIsUnpacked(t *testing.T) {
	for name, c := range map[string]struct {
		pack []byte
		want error
	}{
		"too many objects":              {packOf(archive.MaxEntries + 1), errTooMany},
		"a large file":                  {packOf(1, packed(plumbing.BlobObject, archive.MaxUnpackedBytes+1, nil, nil)), errTooLarge},
		"a large tree":                  {packOf(1, packed(plumbing.TreeObject, maxTreeBytes+1, nil, nil)), errTooMany},
		"a delta of a large file":       {deltaPack(1 << 63), errTooLarge},
		"a file that is cut short":      {packOf(1, packed(plumbing.BlobObject, 4, nil, []byte("abc"))), errDamaged},
		"a delta that makes too much":   {deltaPack(2, 0x90, 3), errDamaged},
		"a delta that leaves its base":  {deltaPack(4, 0x90, 4), errDamaged},
		"a delta whose base is missing": {packOf(1, packed(plumbing.REFDeltaObject, 0, make([]byte, 20), nil)), errDamaged},
	} {
		_, err := readCommit(bytes.NewReader(c.pack), "")
		NewWithT(t).Expect(err).To(MatchError(c.want), name)
	}
}

func TestADownloadEndsAtTheLimit(t *testing.T) {
	_, err := io.Copy(io.Discard, &limitedReader{strings.NewReader(strings.Repeat("a", 1<<20)), 1000})
	NewWithT(t).Expect(err).To(MatchError(errPackTooLarge))
}

func FuzzPackfile(f *testing.F) {
	f.Add(deltaPack(4, 0x90, 3, 1, 'd'))
	f.Fuzz(func(t *testing.T, pack []byte) {
		_, err := readCommit(bytes.NewReader(pack), strings.Repeat("1", 40))
		NewWithT(t).Expect(err).To(HaveOccurred(), "no packfile has that commit")
	})
}

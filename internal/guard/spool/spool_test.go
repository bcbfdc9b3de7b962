package spool

import (
	"io"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestBodiesGoToDiskOnceMemoryIsFull(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	s, content, inMemory := New(dir, 1<<30), strings.Repeat("x", maxMemoryForOne), 0
	for range 2 * maxMemory / maxMemoryForOne {
		body, err := s.Open(maxMemoryForOne)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(body.Close)
		g.Expect(body.Fill(strings.NewReader(content))).To(Succeed())
		g.Expect(io.ReadAll(body.Reader())).To(HaveLen(len(content)))
		inMemory += len(body.data)
	}
	g.Expect(inMemory).To(Equal(maxMemory))
	g.Expect(os.ReadDir(dir)).To(BeEmpty(), "a crash must leave no file")
}

func TestTheDiskIsBoundedByWhatHasArrived(t *testing.T) {
	g, s := NewWithT(t), New(t.TempDir(), 100)
	fill := func(size int) (*Body, error) {
		body, err := s.Open(1 << 40)
		g.Expect(err).NotTo(HaveOccurred())
		return body, body.Fill(strings.NewReader(strings.Repeat("x", size)))
	}
	first, err := fill(60)
	g.Expect(err).NotTo(HaveOccurred())
	second, err := fill(60)
	g.Expect(err).To(MatchError(ErrFull))
	first.Close()
	second.Close()

	third, err := fill(100)
	g.Expect(err).NotTo(HaveOccurred())
	third.Close()
}

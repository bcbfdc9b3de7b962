package output

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestAFloodIsSlowedAndNamedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stderr bytes.Buffer
		g, log, began, lines := NewWithT(t), &Log{Stderr: &stderr}, time.Now(), 0
		log.ReadLines(strings.NewReader(strings.Repeat("x\n", 100_000)), func([]byte) { lines++ })
		g.Expect(lines).To(Equal(100_000))
		g.Expect(time.Since(began)).To(Equal(3 * time.Second))
		g.Expect(strings.Count(stderr.String(), "flood of output")).To(Equal(1))
	})
}

func TestASecretInALongLineIsHidden(t *testing.T) {
	var stdout bytes.Buffer
	log := &Log{Stdout: &stdout}
	log.Hide([][]byte{[]byte("hunter2")})
	log.ReadLines(strings.NewReader(strings.Repeat("x", maxLine-4)+" hunter2"), func(line []byte) { log.Write(log.Stdout, line) })
	NewWithT(t).Expect(stdout.String()).To(HaveSuffix("x [redacted]"))
}

func FuzzLinesAreBoundedAndLoseNothing(f *testing.F) {
	f.Add("a\r\nb", uint16(1))
	f.Add("no end of line", uint16(20_000))
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		text := strings.Repeat(piece, min(int(times), 4*maxLine/(len(piece)+1)))
		var got strings.Builder
		longest := 0
		synctest.Test(t, func(*testing.T) {
			(&Log{Stderr: &bytes.Buffer{}}).ReadLines(strings.NewReader(text), func(line []byte) {
				got.Write(line)
				longest = max(longest, len(line))
			})
		})
		NewWithT(t).Expect(got.String()).To(Equal(text))
		NewWithT(t).Expect(longest).To(BeNumerically("<=", maxLine))
	})
}

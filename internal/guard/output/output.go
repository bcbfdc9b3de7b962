// Package output writes the container's log. All that the guard and its workers print passes through it, and is redacted here.
package output

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"functionapp.dev/operator/internal/guard/redact"
)

const (
	// maxLine bounds the memory for one stream. A longer line is passed on in pieces.
	maxLine = 128 << 10
	// bytesPerSecond is the fastest that one stream is read. A faster writer has to wait, and loses nothing.
	bytesPerSecond = 4 << 20
	// lineCost is what a line counts for beyond its length, since each takes a system call.
	lineCost = 128
)

// Log is the container's standard output and error.
type Log struct {
	Stdout, Stderr io.Writer

	redactor atomic.Pointer[redact.Redactor]
}

// Hide keeps these values out of all that is written from now on.
func (l *Log) Hide(values [][]byte) { l.redactor.Store(redact.New(values)) }

// Redact hides the same values in text that goes elsewhere.
func (l *Log) Redact(text string) string { return l.redactor.Load().String(text) }

// Printf writes a message of the guard's own.
func (l *Log) Printf(format string, args ...any) {
	l.Write(l.Stderr, []byte("functionapp: "+strings.TrimSpace(fmt.Sprintf(format, args...))+"\n"))
}

// Write passes text on to Stdout or Stderr, and returns it as it was written.
func (l *Log) Write(to io.Writer, text []byte) []byte {
	text = l.redactor.Load().Bytes(text)
	_, _ = to.Write(text) // There is nowhere to report a broken log.
	return text
}

// ReadLines calls handle with each line of a worker's stream, newline included, until the stream ends.
// It slows a flood, which would otherwise take the CPU from all other calls.
func (l *Log) ReadLines(stream io.Reader, handle func(line []byte)) {
	l.ReadLinesUpTo(maxLine, stream, handle)
}

// ReadLinesUpTo is ReadLines with another length at which a line is cut.
func (l *Log) ReadLinesUpTo(longest int, stream io.Reader, handle func(line []byte)) {
	warn := sync.OnceFunc(func() {
		l.Printf("a worker writes a flood of output, so it is slowed to %d MiB a second", bytesPerSecond>>20)
	})
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, longest)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		line := firstLine(data, atEOF, longest)
		return len(line), line, nil
	})
	for since, read := time.Now(), 0; lines.Scan(); {
		handle(lines.Bytes())
		if read += len(lines.Bytes()) + lineCost; read >= bytesPerSecond {
			if early := time.Second - time.Since(since); early > 0 {
				warn()
				time.Sleep(early)
			}
			since, read = time.Now(), 0
		}
	}
}

// firstLine cuts a line that is too long after a space if it can, since a Secret that is cut in two might not be recognized.
func firstLine(data []byte, atEOF bool, longest int) []byte {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 && len(data) >= longest {
		end = bytes.LastIndexAny(data, " \t\r") + 1
	}
	if end == 0 && (atEOF || len(data) >= longest) {
		end = len(data)
	}
	if end == 0 {
		return nil
	}
	return data[:end]
}

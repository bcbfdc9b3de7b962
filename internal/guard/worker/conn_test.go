package worker

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

func FuzzWhatIsLeftOfOneCallNeverReachesTheNext(f *testing.F) {
	f.Add("", uint16(0))
	f.Add("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nwrong", uint16(1))
	f.Add("x", uint16(4090))
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		left := strings.Repeat(piece, min(int(times), 1<<20/(len(piece)+1)))
		if strings.Contains(left, begunLine) {
			t.Skip()
		}
		g := NewWithT(t)
		r := newReplyReader(strings.NewReader(left + begunLine + "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 \r\nContent-Length: 5\r\n\r\nright"))
		g.Expect(r.skipTo(begunLine)).To(Equal(left != ""))
		response, err := r.readHead(http.MethodGet)
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		g.Expect(io.ReadAll(response.Body)).To(BeEquivalentTo("right"))
	})
}

func FuzzAnyReplyIsRefusedOrHasAStatusThatCanBeSent(f *testing.F) {
	f.Add("HTTP/1.1 099 X\r\n\r\n")
	f.Add("HTTP/1.1 100 X\r\n\r\nHTTP/1.1 999 X\r\nTransfer-Encoding: chunked\r\n\r\nz")
	f.Fuzz(func(t *testing.T, reply string) {
		if response, err := newReplyReader(strings.NewReader("\r\n" + reply)).readHead(http.MethodGet); err == nil {
			defer response.Body.Close()
			NewWithT(t).Expect(response.StatusCode).To(Or(Equal(101), And(BeNumerically(">=", 200), BeNumerically("<=", 999))))
		}
	})
}

func FuzzNoReportBlocksOrLeaks(f *testing.F) {
	f.Add(`{"event": "exception", "file": "hunter2", "line": 1, "trace": "\u0068unter2"}`)
	f.Add(`{"event": "exception", "type": "hunter2", "message": "hunter2", "call": "http  ::1 1 7 hunter2 /hunter2 hunter2"}`)
	f.Add(`{"event": "loaded"}`)
	f.Add(`{"event": 1`)
	f.Fuzz(func(t *testing.T, line string) {
		var written bytes.Buffer
		log := &output.Log{Stderr: &written}
		log.Hide([][]byte{[]byte("hunter2")})
		p := NewPool(guard.Runtime{}, "", "", log)
		_ = p.handleReport(&process{progress: make(chan report)}, []byte(line))
		NewWithT(t).Expect(fmt.Sprint(written.String(), p.Errors())).NotTo(ContainSubstring("hunter2"))
	})
}

package conformance

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

// try takes headers as pairs of name and value.
func (p *pod) try(method, target string, body io.Reader, headers ...string) reply {
	request, err := http.NewRequest(method, "http://"+p.address+target, body)
	if err != nil {
		return reply{err: err}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.client.Do(p.aim(request))
	if err != nil {
		return reply{err: err}
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	return reply{status: response.StatusCode, header: response.Header, body: string(content), err: err}
}

func (p *pod) call(method, target string, body io.Reader, headers ...string) reply {
	p.t.Helper()
	r := p.try(method, target, body, headers...)
	p.Expect(r.err).NotTo(HaveOccurred())
	return r
}

func (p *pod) get(target string, headers ...string) reply {
	p.t.Helper()
	return p.call("GET", target, nil, headers...)
}

// begin makes a call in the background. It is a POST, which Go never sends twice.
func (p *pod) begin(target string) <-chan reply {
	done := make(chan reply, 1)
	go func() { done <- p.try("POST", target, nil) }()
	return done
}

func (p *pod) probe() guard.Report {
	p.t.Helper()
	if report, noGuard := p.localReport(); noGuard {
		return report
	}
	r := p.get("/", p.viaProxy(guard.ProbeHeader, probeToken)...)
	var report guard.Report
	p.Expect(json.Unmarshal([]byte(r.body), &report)).To(Succeed(), r.body)
	want := http.StatusServiceUnavailable
	if report.State == guard.Loaded {
		want = http.StatusOK
	}
	p.Expect(r.status).To(Equal(want), r.body)
	return report
}

func (p *pod) settled() (report guard.Report) {
	p.t.Helper()
	p.Eventually(func() guard.State { report = p.probe(); return report.State }).ShouldNot(Equal(guard.Loading))
	return report
}

func (p *pod) expectRefusal(r reply, status int, kind, limit string) {
	p.t.Helper()
	p.Expect(r.err).NotTo(HaveOccurred())
	p.Expect(r.status).To(Equal(status), r.body)
	p.Expect(r.header.Get("Content-Type")).To(Equal("application/json"))
	if _, noGuard := p.localReport(); noGuard {
		p.Expect(r.body).To(ContainSubstring(`"error":%q`, kind))
		return
	}
	p.Expect(r.header.Get(guard.RevisionHeader)).To(Equal("hello-1"))
	p.Expect(r.header.Get(guard.RequestIDHeader)).NotTo(BeEmpty())
	var refusal guard.Refusal
	p.Expect(json.Unmarshal([]byte(r.body), &refusal)).To(Succeed())
	p.Expect(refusal).To(And(HaveField("Error", kind), HaveField("App", "hello"), HaveField("Limit", limit)))
}

// viaProxy adds what a mesh's sidecar would to a request's headers.
func (p *pod) viaProxy(headers ...string) []string {
	if p.hardened {
		return append(headers, "X-Forwarded-Proto", "http", "X-Forwarded-For", "::1")
	}
	return headers
}

func (p *pod) specialize(headers ...string) reply {
	order := fmt.Sprintf(`{"filepath": %q}`, p.path("deployarchive"))
	return p.call("POST", "/v2/specialize", strings.NewReader(order), append(headers, "Content-Type", "application/json")...)
}

// upload sends a request's head.
func (p *pod) upload(target string, length int) net.Conn {
	connection := p.dial()
	p.send(connection, fmt.Sprintf(
		"POST %s HTTP/1.1\r\nHost: pod\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n", target, length))
	return connection
}

func (p *pod) dial() net.Conn {
	connection, err := net.Dial("tcp", p.address)
	p.Expect(err).NotTo(HaveOccurred())
	p.t.Cleanup(func() { _ = connection.Close() })
	p.Expect(connection.SetDeadline(time.Now().Add(patience))).To(Succeed())
	return connection
}

func (p *pod) send(connection net.Conn, text string) {
	_, err := io.WriteString(connection, text)
	p.Expect(err).NotTo(HaveOccurred())
}

func (p *pod) statusOn(connection net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(response.Body.Close()).To(Succeed())
	return response.StatusCode
}

// uploadSlowly returns once the guard counts the call, with a function that finishes it.
func (p *pod) uploadSlowly() (finish func() int) {
	const length = 1 << 20
	connection := p.upload("/", length)
	p.send(connection, "x")
	p.Eventually(p.probe).Should(HaveField("InFlight", 1))
	return func() int {
		p.send(connection, strings.Repeat("x", length-1))
		return p.statusOn(connection)
	}
}

// chunked hides the length from Go's client.
func chunked(body string) io.Reader { return io.MultiReader(strings.NewReader(body)) }

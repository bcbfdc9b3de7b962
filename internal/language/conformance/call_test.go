package conformance

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func TestRepliesCarryTheRevision(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, func(p *pod) { p.config.Version = "v1 \"ß\"\r\nX-Injected: yes" })
		type answer struct {
			status int
			body   string
		}
		nothing := answer{500, "(?i)internal server error"}
		if name == ruby || name == perl || name == php {
			nothing = answer{200, "^$"} // As on plain Fission.
		}
		for action, want := range map[string]answer{
			"custom":  {201, "^made$"},
			"data":    {200, `^{"answer":42}`},
			"stream":  {200, "^abc$"},
			"missing": {404, "Not Found"},
			"fail":    {500, "(?i)internal server error"},
			"nothing": nothing,
		} {
			r := p.get("/?do=" + action)
			p.Expect(r.status).To(Equal(want.status), action)
			p.Expect(r.body).To(MatchRegexp(want.body), action)
			p.Expect(r.header.Values(guard.RevisionHeader)).To(ConsistOf("hello-1"), action)
			p.Expect(r.header.Get(guard.VersionHeader)).To(Equal(`v1 "%C3%9F"%0D%0AX-Injected: yes`), action)
		}
		p.Expect(p.get("/?do=custom").header.Get("X-Custom")).To(Equal("yes"))
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
			p.Expect(p.call(method, "/any/path?do=method", nil).body).To(Equal(method))
		}
	})
}

func TestOnlyADirectCallWithTheTokenIsAProbe(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.Expect(p.probe()).To(Equal(guard.Report{State: guard.Loaded, Revision: "hello-1"}))
		// The sample counts its calls, so "1" also shows that no probe has run it.
		for i, headers := range [][]string{
			{guard.ProbeHeader, "guessed"},
			{guard.ProbeHeader, "let-me-ïn"},
			{guard.ProbeHeader, probeToken, "X-Fission-Function-Name", "hello"},
			{guard.ProbeHeader, probeToken, "X-Forwarded-For", "127.0.0.1"},
			{guard.ProbeHeader, probeToken, "Forwarded", "host=example.com"},
		} {
			p.Expect(p.get("/", headers...).body).To(Equal(fmt.Sprint(i + 1)))
		}
	})
}

func TestSpecializingAgainChangesNothing(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.language.GuardEntrypoint = "os.getcwd"
		p.Expect(p.specialize().status).To(BeNumerically("<", 300), "a restarted fetcher must succeed")
		p.Expect(p.specialize("X-Fission-Function-Name", "hello").status).To(Equal(http.StatusNotFound))
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

// upload sends a request's head as the router would: from another address than the probes.
func (p *pod) upload(target string, length int) net.Conn {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 2)}}
	connection, err := dialer.Dial("tcp", p.address)
	p.Expect(err).NotTo(HaveOccurred())
	p.t.Cleanup(func() { _ = connection.Close() })
	p.Expect(connection.SetDeadline(time.Now().Add(patience))).To(Succeed())
	p.send(connection, fmt.Sprintf(
		"POST %s HTTP/1.1\r\nHost: pod\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n", target, length))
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
	connection, sent := p.upload("/", length), 0
	p.Eventually(func() int {
		p.send(connection, "x")
		sent++
		return p.probe().InFlight
	}).Should(Equal(1))
	return func() int {
		p.send(connection, strings.Repeat("x", length-sent))
		return p.statusOn(connection)
	}
}

func TestCallsInFlightAreCounted(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		finish := p.uploadSlowly()
		p.Expect(finish()).To(Equal(http.StatusOK))
		p.get("/?do=fail")
		p.Expect(p.upload("/", 10).Close()).To(Succeed())
		p.Eventually(p.probe).Should(HaveField("InFlight", 0))
	})
}

// Twiggy, for one, would pass on what it got.
func TestACutBodyNeverReachesTheFunction(t *testing.T) {
	t.Parallel()
	for _, name := range []string{ruby, perl, php} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startSample(t, name)
			connection := p.upload("/", 10)
			p.send(connection, "cut")
			p.Eventually(p.probe).Should(HaveField("InFlight", 1))
			p.Expect(connection.Close()).To(Succeed())
			p.Eventually(p.probe).Should(HaveField("InFlight", 0))
			p.Expect(p.get("/").body).To(Equal("1"))
		})
	}
}

// chunked hides the length from Go's client.
func chunked(body string) io.Reader { return io.MultiReader(strings.NewReader(body)) }

func TestBodiesUpToTheLimitArriveWhole(t *testing.T) {
	const limit = 10 << 20
	text := `["` + strings.Repeat("ab€", (limit-4)/5) + `a"]`
	binary := strings.Repeat("\x00\xff\r\n", limit/4)

	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		for kind, body := range map[string]string{
			"application/json": text, "text/plain": text, "application/octet-stream": binary, "image/png": binary,
		} {
			post := func(body io.Reader) reply { return p.call("POST", "/?do=digest", body, "Content-Type", kind) }
			digest := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
			p.Expect(post(strings.NewReader(body)).body).To(Equal(digest), kind)
			p.Expect(post(chunked(body)).body).To(Equal(digest), kind)
			// One more byte is refused, so the body was exactly at the limit.
			p.expectRefusal(post(strings.NewReader(body+" ")), 413, "RequestTooLarge", "10485760 bytes")
			p.expectRefusal(post(chunked(body+" ")), 413, "RequestTooLarge", "10485760 bytes")
		}
		form := strings.NewReader("field=" + strings.Repeat("x", 2<<20))
		p.Expect(p.call("POST", "/?do=form", form, "Content-Type", "application/x-www-form-urlencoded").body).
			To(Equal(fmt.Sprint(2 << 20)))
		p.Eventually(p.probe).Should(HaveField("InFlight", 0))
	})
}

func TestNodeRefusesALongBodyBeforeItIsSent(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs)
	p.Expect(p.statusOn(p.upload("/", 1<<40))).To(Equal(http.StatusRequestEntityTooLarge))
}

// streams reports whether a language can send a reply in pieces.
func streams(name string) bool { return name != ruby && name != php }

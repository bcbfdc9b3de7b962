package conformance

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/net/http/httpguts"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language/catalogue"
)

func TestRepliesCarryTheRevision(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		version, escaped := "v1 \"ß\"\r\nX-Injected: yes", `v1 "%C3%9F"%0D%0AX-Injected: yes`
		if *local {
			version = escaped // The schema refuses the other.
		}
		p := startSample(t, name, func(p *pod) { p.config.Version = version })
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
			p.Expect(r.header.Get(guard.VersionHeader)).To(Equal(escaped), action)
		}
		p.Expect(p.get("/?do=custom").header.Get("X-Custom")).To(Equal("yes"))
		for _, action := range []string{"data", "stream"} {
			p.Expect(p.call("HEAD", "/?do="+action, nil).status).To(Equal(http.StatusOK))
		}
		p.Expect(p.get("/?do=empty").status).To(Equal(http.StatusNoContent))
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
			p.Expect(p.call(method, "/any/path?do=method", nil).body).To(Equal(method))
		}
		p.expectHeadersReachTheSample()
		p.Expect(p.log()).NotTo(ContainSubstring("garbage"))
	})
}

func TestOnlyADirectCallWithTheTokenIsAProbe(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.Expect(p.probe()).To(And(HaveField("State", guard.Loaded), HaveField("Revision", "hello-1"), HaveField("Workers", 1), HaveField("BusyMillis", BeZero())))
		// The sample counts its calls, so "1" also shows that no probe has run it.
		for i, headers := range [][]string{
			{guard.ProbeHeader, "guessed"},
			{guard.ProbeHeader, "let-me-ïn"},
			{guard.ProbeHeader, probeToken, "X-Fission-Function-Name", "hello"},
		} {
			p.Expect(p.get("/", headers...).body).To(Equal(fmt.Sprint(i + 1)))
		}
	})
}

func TestSpecializingAgainChangesNothing(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.Expect(p.get("/").body).To(Equal("1"))
		// A restarted fetcher must succeed, but a pool must not give one pod to two Functions.
		p.Expect(p.specialize().status).To(Equal(map[bool]int{false: http.StatusOK, true: http.StatusConflict}[p.config.Pooled]))
		p.Expect(p.specialize("X-Fission-Function-Name", "hello").body).To(Equal("2"), "through the router, it is a call")
		p.Expect(p.get("/healthz").body).To(Equal("3"))
	})
}

func TestCallsInFlightAreCounted(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.expectCallsAreRemembered()
		finish := p.uploadSlowly()
		p.Expect(finish()).To(Equal(http.StatusOK))
		p.get("/?do=fail")
		p.Expect(p.upload("/", 10).Close()).To(Succeed())
		p.Eventually(p.probe).Should(HaveField("InFlight", 0))
	})
}

func TestACutBodyNeverReachesTheFunction(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		connection := p.upload("/", 10)
		p.send(connection, "cut")
		p.Eventually(p.probe).Should(HaveField("InFlight", 1))
		p.Expect(connection.Close()).To(Succeed())
		p.Eventually(p.probe).Should(HaveField("InFlight", 0))
		p.Expect(p.statusOn(p.upload("/", 1<<40))).To(Equal(http.StatusRequestEntityTooLarge), "a long body is refused before it is sent")
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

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

func TestTheHandlerSeesTheCallersRequest(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		peer, _, _ := net.SplitHostPort(p.address)
		// The router has stripped /shop, and put the pod's address in Host.
		r := p.get("/cart?do=origin", "X-Fission-Full-Url", "/shop/cart?do=origin", "X-Forwarded-Host", "example.com",
			"X-Forwarded-Proto", "https", "X-Functionapp-Call", "ftp 192.0.2.1 1 /forged", "X_Functionapp_Call", "forged", "Content_Length", "7")
		p.Expect(r.body).To(Equal("https://example.com/shop /cart from " + peer))
		p.Expect(p.get("/?do=origin").body).To(Equal("http://" + p.address + " / from " + peer))
	})
}

func TestAFunctionsOwnURLIsTheOneThatWasCalled(t *testing.T) {
	code := map[string]files{python: {"main.py": "import flask\ndef main(): return flask.request.url"}, ruby: {"main.rb": "def handler(c) = c.request.url"}}
	eachOf(t, []string{python, ruby}, func(t *testing.T, name string) {
		p := startPod(t, name, code[name])
		for called, seen := range map[string]string{"/shop?a=1": "/?a=1", "/shop/": "/", "/shop/cart": "/cart"} {
			p.Expect(p.get(seen, "X-Fission-Full-Url", called, "X-Forwarded-Host", "example.com").body).To(Equal("http://example.com" + called))
		}
	})
}

func TestNodeSendsAnyKindOfStream(t *testing.T) {
	t.Parallel()
	p := startPod(t, nodejs, files{"main.js": `module.exports = ({ request }) => ({
  web: () => ({ body: new Response("right").body }),
  generator: () => ({ body: (async function* () { yield "ri"; yield "ght"; })() }),
  response: () => new Response("right", { status: 201, headers: { "X-Kind": "response" } }),
})[request.query.kind]();`})
	for _, kind := range []string{"web", "generator", "response"} {
		p.Expect(p.get("/?kind="+kind).body).To(Equal("right"), kind)
	}
	r := p.get("/?kind=response")
	p.Expect([]any{r.status, r.header.Get("X-Kind"), r.header["Set-Cookie"]}).To(HaveExactElements(201, "response", BeEmpty()))
}

func TestEachPieceOfAStreamArrivesAtOnce(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		response, err := p.client.Get("http://" + p.address + "/?do=stream_and_wait")
		p.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		first := make([]byte, len("first"))
		p.Expect(io.ReadFull(response.Body, first)).To(Equal(len(first)))
		p.write("go", "")
		p.Expect(io.ReadAll(response.Body)).To(BeEquivalentTo("done"))

		p.Expect(p.try("POST", "/?do=fail_in_stream", nil).err).To(HaveOccurred(), "a cut reply must not look whole")
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

func TestAStreamEndsWhenItsCallerLeaves(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withConcurrency(1), withTimeout(time.Hour))
		connection := p.upload("/?do=drip", 0)
		p.Expect(connection.Read(make([]byte, 1))).To(Equal(1))
		p.Expect(connection.Close()).To(Succeed())
		p.Expect(p.get("/").body).To(Equal("1"))
		p.Expect(p.call("HEAD", "/?do=drip", nil).status).To(Equal(http.StatusOK))
		p.Expect(p.get("/").body).To(Equal("2"))
		p.Expect(p.details()).To(And(HaveField("Errors", BeEmpty()), HaveField("Traffic.Failed", BeZero())), "a caller's leaving is no error")
	})
}

func TestAnUpgradedConnectionOutlivesTheTimeoutAndEndsWithThePod(t *testing.T) {
	eachOf(t, []string{golang, nodejs}, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(time.Second))
		connection := p.dial()
		p.send(connection, "GET /?do=upgrade HTTP/1.1\r\nHost: pod\r\nConnection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n\r\n")
		wire := bufio.NewReader(connection)
		response, err := http.ReadResponse(wire, nil)
		p.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		p.Expect(response.StatusCode).To(Equal(http.StatusSwitchingProtocols))
		p.Expect(response.Header).To(And(HaveKeyWithValue("Upgrade", []string{"websocket"}), HaveKeyWithValue("Connection", []string{"Upgrade"})))
		for range 2 {
			p.send(connection, "ping\n")
			p.Expect(wire.ReadString('\n')).To(Equal("ping\n"))
			time.Sleep(1200 * time.Millisecond)
		}
		p.Expect(p.get("/").body).To(Equal("1"))
		p.Expect(p.get("/", "Connection", "Upgrade", "Upgrade", "websocket").body).To(Equal("2"), "a handler may decline")

		p.process.Terminate()
		p.Expect(io.ReadAll(wire)).To(BeEmpty())
		p.Expect(p.ended()).To(BeZero())
	})
}

func TestNodeKeepsTheBytesOfAParsedBody(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs, withEnv("BODY_PARSER_LIMIT=1kb"))
	for _, kind := range []string{"application/json", "application/x-www-form-urlencoded", "text/plain", "application/octet-stream"} {
		p.Expect(p.call("POST", "/?do=raw", strings.NewReader(`{"a": 1.0}`), "Content-Type", kind).body).To(Equal(`{"a": 1.0}`), kind)
	}
	p.Expect(p.call("POST", "/", strings.NewReader(strings.Repeat("x", 2000)), "Content-Type", "text/plain").status).To(Equal(413))
	invalid := p.call("POST", "/", strings.NewReader("{"), "Content-Type", "application/json")
	p.Expect(invalid.status).To(Equal(400))
	p.Expect(invalid.body).To(And(ContainSubstring("cannot be read"), Not(ContainSubstring("node_modules"))))
}

func TestARequestThatAWorkerCannotReadCostsNoOtherCall(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs)
	p.Expect(p.get("/").body).To(Equal("1"))
	for _, method := range []string{"BREW", "CONNECT", "BREW"} {
		p.expectRefusal(p.call(method, "/", nil), http.StatusBadRequest, "BadRequest", "")
	}
	p.Expect(p.get("/").body).To(Equal("2"))
}

// FuzzWorkersReadAnyRequest covers the workers' own readers of requests.
func FuzzWorkersReadAnyRequest(f *testing.F) {
	f.Add("/a b/%2F/ü", "q=%zz&;", "X-Any", "a: b\t\xff", "\r\n\r\nGET / HTTP/1.1\r\n\r\n")
	f.Add("//", "", "Content_Length", "", "")
	f.Add("/healthz", "?", "0", "0", "\x00")
	var pods []*pod
	for _, name := range catalogue.Names() {
		pods = append(pods, startSample(f, name))
	}
	f.Fuzz(func(t *testing.T, path, query, header, value, body string) {
		target := (&url.URL{Path: "/" + path}).EscapedPath() + "?do=digest&x=" + url.QueryEscape(query)
		header = "X-" + header
		if len(target+header+value) > 30_000 || !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(value) {
			t.Skip()
		}
		for _, p := range pods {
			r := p.try("POST", target, strings.NewReader(body), "Content-Type", "image/png", header, value)
			NewWithT(t).Expect(r.body, r.err).To(Equal(fmt.Sprintf("%x", sha256.Sum256([]byte(body)))), p.language.Name)
		}
	})
}

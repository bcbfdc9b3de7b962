package server

import (
	"bufio"
	"bytes"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func parse(head string) (*http.Request, error) {
	r, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head + "\r\n\r\n")))
	if err == nil {
		r.RemoteAddr = "[::1]:7"
	}
	return r, err
}

func TestAWorkerGetsThePathAsTheCallerWroteIt(t *testing.T) {
	for _, c := range []struct{ routed, original, prefix, path string }{
		{"/a/b/c", "/shop/a%2Fb/c?x=1", "/shop", "/a%2Fb/c"},
		{"/x", "/gr%C3%BC%C3%9Fe/x", "/gr%C3%BC%C3%9Fe", "/x"},
		{"/shop/a%2Fb", "/shop/a%2Fb", "", "/shop/a%2Fb"},
		{"/", "/hello", "/hello", "/"},
		{"/", "/shop/", "/shop", "/"},
		{"/", "/", "", "/"},
		{"/x", "/shop%2Fx", "", "/x"},
		{"/x", "/unrelated", "", "/x"},
		{"/x", "", "", "/x"},
	} {
		r, err := parse("GET " + c.routed + " HTTP/1.1\r\nX-Fission-Full-Url: " + c.original)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		prefix, path := splitPrefix(r)
		NewWithT(t).Expect([]string{prefix, path}).To(Equal([]string{c.prefix, c.path}), c.original)
	}
}

func TestAWorkerGetsThePublicHostAndScheme(t *testing.T) {
	for headers, want := range map[string]string{
		"X-Forwarded-Host: a.example, proxy\r\nX-Forwarded-Proto: HTTPS, http": "https://a.example",
		`Forwarded: for=x; Proto=https;host="[::1]:8443", host=proxy`:          "https://[::1]:8443",
		"X-Forwarded-Host: a.example/path\r\nX-Forwarded-Proto: gopher":        "http://pod",
		"X-Forwarded-Host: bücher.example":                                     "http://pod",
		"X-Forwarded-Host: user@a.example":                                     "http://pod",
	} {
		r, err := parse("GET / HTTP/1.1\r\nHost: pod\r\n" + headers)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(publicScheme(r) + "://" + publicHost(r)).To(Equal(want))
	}
}

// The workers' own readers rely on all of this.
func FuzzAWorkerGetsEveryRequestInOneForm(f *testing.F) {
	f.Add("POST /a/b?x HTTP/1.1\r\nHost: pod\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\nX-Fission-Full-Url: /p/a%2Fb")
	f.Add("GET http://other HTTP/1.0\r\nForwarded: host=\"a b\"\r\nX-Functionapp-Call: forged\r\nConnection: upgrade\r\nUpgrade: x")
	f.Add("OPTIONS * HTTP/1.1\r\nX-Fission-Full-Url: /a b/%")
	f.Fuzz(func(t *testing.T, head string) {
		r, err := parse(head)
		if err != nil || strings.ContainsAny(r.Host, " \t") {
			t.Skip() // The server refuses it.
		}
		prefix, path := splitPrefix(r)
		g, sent := NewWithT(t), requestHead(r, prefix, path, "tag", 5, true)
		g.Expect(bytes.Index(sent, []byte("\r\n\r\n"))).To(Equal(len(sent) - 4))
		lines := strings.Split(string(sent[:len(sent)-4]), "\r\n")
		g.Expect(strings.Split(lines[0], " ")).To(HaveExactElements(r.Method, HavePrefix("/"), "HTTP/1.1"))
		g.Expect(lines[1:]).To(HaveEach(ContainSubstring(": ")))
		g.Expect(lines).To(ContainElement(MatchRegexp(`^` + callHeader + `: https? (/[^ ]*)? ::1 7 tag$`)))
		g.Expect(lines).NotTo(ContainElement(HavePrefix("Transfer-Encoding:")))
		if r.ContentLength != 0 {
			g.Expect(lines).To(ContainElement("Content-Length: 5"))
		}
	})
}

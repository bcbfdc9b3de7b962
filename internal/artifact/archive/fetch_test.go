package archive

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
)

var content = archives.TarGz(file{Name: "main.py"})

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func allowing(t *testing.T, hosts ...string) Fetcher {
	fetcher := Fetcher{Timeout: time.Minute}
	for _, host := range hosts {
		NewWithT(t).Expect(fetcher.Hosts.Set(host)).To(Succeed())
	}
	return fetcher
}

func redirectTo(target string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) }
}

func failure(reason, cause string) OmegaMatcher {
	return And(HaveField("Reason", reason), HaveField("Message", And(ContainSubstring(cause), Not(ContainSubstring("hush")))))
}

func TestAHostThatIsNotAllowedIsNeverCalled(t *testing.T) {
	g := NewWithT(t)
	var calls atomic.Int32
	other := serve(t, func(http.ResponseWriter, *http.Request) { calls.Add(1) })
	allowed := serve(t, redirectTo(other+"/a?signature=hush"))
	for _, address := range []string{other, allowed} {
		g.Expect(allowing(t, allowed).Fetch(t.Context(), address+"/a?key=hush", "", "", io.Discard)).
			To(failure(v1alpha1.ReasonInvalidSource, "--archive-host="+other))
	}
	g.Expect(calls.Load()).To(BeZero())
}

func TestAnAllowedNameMayNotLeadToALocalAddress(t *testing.T) {
	g := NewWithT(t)
	var calls atomic.Int32
	byAddress := serve(t, func(http.ResponseWriter, *http.Request) { calls.Add(1) })
	named := strings.Replace(byAddress, "127.0.0.1", "localhost", 1)
	g.Expect(allowing(t, named).Fetch(t.Context(), named, archives.Sum(nil), "", io.Discard)).To(failure(v1alpha1.ReasonFetchFailed, "loopback or link-local"))
	g.Expect(calls.Load()).To(BeZero())
	g.Expect(allowing(t, byAddress).Fetch(t.Context(), byAddress, archives.Sum(nil), "", io.Discard)).To(BeNil())
}

func TestCredentialsGoToTheFirstHostAlone(t *testing.T) {
	g := NewWithT(t)
	headers := make(chan http.Header, 2)
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(content)
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header
		redirectTo(mirror)(w, r)
	})
	var fetched bytes.Buffer
	g.Expect(allowing(t, first, mirror).Fetch(t.Context(), first+"/?key=hush", archives.Sum(content), "Bearer hush", &fetched)).To(BeNil())
	g.Expect(fetched.Bytes()).To(Equal(content))
	g.Expect(<-headers).To(HaveKeyWithValue("Authorization", ConsistOf("Bearer hush")))
	g.Expect(fmt.Sprint(<-headers)).NotTo(ContainSubstring("hush"))
}

func TestARedirectMayNotLeaveHTTPS(t *testing.T) {
	plain := serve(t, http.NotFound)
	secure := httptest.NewTLSServer(redirectTo(plain))
	defer secure.Close()
	fetcher := allowing(t, plain, secure.URL)
	fetcher.Transport = secure.Client().Transport
	NewWithT(t).Expect(fetcher.Fetch(t.Context(), secure.URL, "", "", io.Discard)).To(failure(v1alpha1.ReasonInvalidSource, "from https to http"))
}

func TestHostsThatMisbehave(t *testing.T) {
	const refused, failed = v1alpha1.ReasonInvalidSource, v1alpha1.ReasonFetchFailed
	for _, c := range []struct {
		reason, cause string
		handler       http.HandlerFunc
	}{
		{refused, "is " + archives.Sum([]byte("other")) + ", but", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "other") }},
		{refused, "is a web page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>hush") }},
		{refused, "limit of 128 MiB", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", fmt.Sprint(MaxBytes+1)) }},
		{refused, "limit of 128 MiB", func(w http.ResponseWriter, _ *http.Request) {
			for block, i := make([]byte, 1<<20), 0; i <= MaxBytes>>20; i++ {
				_, _ = w.Write(block)
			}
		}},
		{failed, "404 Not Found; check the URL", http.NotFound},
		{failed, "503", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "hush", http.StatusServiceUnavailable) }},
		{failed, "redirects more than 5 times", redirectTo("/again")},
		{failed, "EOF", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{failed, "unexpected EOF", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }},
	} {
		t.Run(c.cause, func(t *testing.T) {
			host := serve(t, c.handler)
			NewWithT(t).Expect(allowing(t, host).Fetch(t.Context(), host+"/a?key=hush", archives.Sum(content), "", io.Discard)).To(failure(c.reason, c.cause))
		})
	}
}

func TestADownloadThatStallsEnds(t *testing.T) {
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	fetcher := allowing(t, host)
	fetcher.Timeout = 50 * time.Millisecond
	NewWithT(t).Expect(fetcher.Fetch(t.Context(), host, "", "", io.Discard)).To(failure(v1alpha1.ReasonFetchFailed, "took longer than 50ms"))
}

func TestAuthorization(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Authorization("s", map[string][]byte{"token": []byte("\ufeffabc\r\n")})).To(Equal("Bearer abc"))
	g.Expect(Authorization("s", map[string][]byte{"username": []byte("me"), "password": []byte("pw\n")})).To(Equal("Basic bWU6cHc="))
	_, refusal := Authorization("s", map[string][]byte{"token": []byte("hush\nhush")})
	g.Expect(refusal).To(failure(v1alpha1.ReasonInvalidSource, "line break"))
	_, refusal = Authorization("s", map[string][]byte{"key": []byte("hush")})
	g.Expect(refusal).To(failure(v1alpha1.ReasonReferenceNotFound, "needs the key token"))
}

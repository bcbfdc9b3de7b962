package mirror

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const token = "the-candidates-token"

func orderFor(target string) guard.MirrorOrder {
	return guard.MirrorOrder{ID: "1", Targets: []string{target}, Token: token, TimeoutMillis: 60_000, Calls: 100, Methods: []string{"GET"}, CompareBody: true}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func candidate(t *testing.T, handler http.HandlerFunc) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if IsChallenge(r) {
			Prove(w, r, token)
		} else {
			handler(w, r)
		}
	})
}

// copyOne mirrors a call that the stable revision has answered with an empty object.
func copyOne(g *WithT, order guard.MirrorOrder, status int) guard.MirrorResult {
	m := &Mirror{Log: &output.Log{}}
	m.Log.Hide([][]byte{[]byte("hunter2")})
	g.Expect(m.Order(order)).To(Succeed())
	c := m.Begin("GET", 0)
	_, _ = io.WriteString(c, "{}")
	c.Send(Request{Method: "GET", URI: "/private", Host: "pod"}, Reply{Status: status})
	g.Eventually(m.Result, time.Minute).Should(HaveField("InFlight", 0))
	g.Expect(m.taken).To(BeZero())
	result := *m.Result()
	result.ID = ""
	return result
}

func TestEachOutcomeIsCountedAsWhatItIs(t *testing.T) {
	for _, c := range []struct {
		stable, candidate int
		header, value     string
		want              guard.MirrorResult
	}{
		{200, 200, "A", "", guard.MirrorResult{Calls: 1, Different: 1, Differences: []string{"$.[redacted]"}}},
		{200, 404, "A", "", guard.MirrorResult{Calls: 1, Different: 1, Differences: []string{"status"}}},
		{200, 503, "A", "", guard.MirrorResult{Calls: 1, Failed: 1}},
		{200, 200, "Content-Length", "1000", guard.MirrorResult{Calls: 1, Failed: 1}},
		{504, 200, "A", "", guard.MirrorResult{Calls: 1, StableFailed: 1}},
		{500, 502, "A", "", guard.MirrorResult{Calls: 1}},
		{200, 503, guard.MirrorHeader, Shed, guard.MirrorResult{Undelivered: 1}},
	} {
		g, target := NewWithT(t), candidate(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(c.header, c.value)
			w.WriteHeader(c.candidate)
			_, _ = io.WriteString(w, `{"hunter2": 1}`)
		})
		g.Expect(copyOne(g, orderFor(target), c.stable)).To(Equal(c.want))
	}
}

func TestACopyThatIsAnsweredTooLateHasFailed(t *testing.T) {
	g, order := NewWithT(t), orderFor(candidate(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	order.TimeoutMillis = 20
	g.Expect(copyOne(g, order, 200)).To(Equal(guard.MirrorResult{Calls: 1, Failed: 1}))
}

func TestAStrangerGetsNothingOfTheCallOrTheToken(t *testing.T) {
	g, got := NewWithT(t), make(chan string, 2)
	realOne := candidate(t, http.NotFound)
	stranger := serve(t, func(w http.ResponseWriter, r *http.Request) {
		request, _ := httputil.DumpRequest(r, true)
		got <- string(request)
		// Not even the real candidate's answer to the same challenge helps it.
		passedOn, _ := http.NewRequest(http.MethodConnect, "http://"+realOne, nil)
		passedOn.Header = r.Header
		if response, err := http.DefaultTransport.RoundTrip(passedOn); err == nil {
			_ = response.Body.Close()
			got <- response.Header.Get(challengeHeader)
			w.Header()[challengeHeader] = response.Header[challengeHeader]
		}
	})
	g.Expect(copyOne(g, orderFor(stranger), 200)).To(Equal(guard.MirrorResult{Undelivered: 1}))
	g.Expect(got).To(Receive(And(HavePrefix("CONNECT "), Not(MatchRegexp("private|"+token+"|"+pass(token))))))
	g.Expect(got).To(Receive(HaveLen(64)))
	g.Expect(got).NotTo(Receive())
}

func TestAMirrorStopsWhenItsLeaseEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, m, order := NewWithT(t), &Mirror{}, orderFor("127.0.0.1:0")
		g.Expect(m.Begin("GET", 0)).To(BeNil())
		g.Expect(m.Order(order)).To(Succeed())
		time.Sleep(guard.MirrorLease - time.Millisecond)
		slow := m.Begin("GET", 0)
		g.Expect(slow).NotTo(BeNil())

		time.Sleep(time.Millisecond)
		g.Expect(m.Begin("GET", 0)).To(BeNil())
		slow.Send(Request{}, Reply{Status: 200})
		g.Expect(*m.Result()).To(Equal(guard.MirrorResult{ID: "1"}), "a call that ends after the lease is not copied")

		g.Expect(m.Order(order)).To(Succeed())
		g.Expect(m.Begin("GET", 0)).NotTo(BeNil())
	})
}

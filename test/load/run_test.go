package load_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/test/load"
)

func TestEveryKindOfLossIsCounted(t *testing.T) {
	g := NewWithT(t)
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch calls.Add(1) {
		case 2:
			panic(http.ErrAbortHandler)
		case 4:
			w.WriteHeader(http.StatusBadGateway)
		case 6:
			w.Header().Set("Content-Length", "100")
			_, _ = w.Write([]byte("cut short"))
		default:
			w.Header().Set(guard.RevisionHeader, "good")
		}
	}))
	defer server.Close()

	answers := load.Start(load.Request{URL: server.URL, Body: "ping"}, load.Options{Calls: 10}).Wait()

	g.Expect(calls.Load()).To(BeEquivalentTo(10))
	g.Expect(answers.Failed()).To(HaveLen(3))
	g.Expect(answers.From("good")).To(HaveLen(7))
}

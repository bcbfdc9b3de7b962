package manager

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

// apiServerThat gives each request, counted from 1, the status that answer returns.
func apiServerThat(t *testing.T, answer func(request int32) int) *rest.Config {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(answer(requests.Add(1))) }))
	t.Cleanup(server.Close)
	return &rest.Config{Host: server.URL}
}

func TestStartupWaitsUntilTheAPIServerAnswers(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusForbidden} {
		var answered atomic.Bool
		config := apiServerThat(t, func(request int32) int {
			if request == 1 {
				return http.StatusInternalServerError
			}
			answered.Store(true)
			return status
		})
		g := NewWithT(t)
		g.Expect(awaitAPIServer(t.Context(), config)).To(Succeed())
		g.Expect(answered.Load()).To(BeTrue())
	}
}

func TestStartupSaysWhyItGaveUp(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	config := apiServerThat(t, func(request int32) int {
		if request == 2 {
			giveUp()
		}
		return http.StatusServiceUnavailable
	})
	NewWithT(t).Expect(awaitAPIServer(ctx, config)).To(MatchError(ContainSubstring("unable to handle the request")))
}

package bench

import (
	"fmt"
	"io"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
)

var _ = DescribeTable("A warm GET, beside plain Fission", Label("overhead", "guard"),
	func(function hello) {
		const warmUp, rounds = 300, 1000
		app := Deploy(NewNamespace("overhead"), "guarded", function.saying("hi"))
		plainURL := function.deployBeside(app, "")
		waitForAnswer(plainURL)

		// One connection, so that both go through the same router.
		caller := &http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}, Timeout: WaitTimeout}
		DeferCleanup(caller.CloseIdleConnections)
		var plain, guarded figures.Samples
		for range warmUp + rounds {
			inRandomOrder(
				func() { plain = append(plain, timeGET(caller, plainURL)) },
				func() { guarded = append(guarded, timeGET(caller, app.URL())) },
			)
		}

		base, with := plain[warmUp:].Median(), guarded[warmUp:].Median()
		figures.Record("What the guard adds to a warm GET, "+function.name,
			fmt.Sprintf("%+.2f ms, %+.1f%% (n=%d)", 1000*(with-base).Seconds(), 100*float64(with-base)/float64(base), rounds),
			fmt.Sprintf("at most 0.3 ms or 15%% of plain Fission's %.2f ms", 1000*base.Seconds()),
			with-base <= max(300*time.Microsecond, base*15/100))
	},
	hellos,
)

// timeGET pauses first, so that neither pod is throttled by its CPU limit.
func timeGET(caller *http.Client, url string) time.Duration {
	GinkgoHelper()
	time.Sleep(2 * time.Millisecond)
	start := time.Now()
	response, err := caller.Get(url)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	took := time.Since(start)
	Expect(string(body), err).To(Equal("hi"))
	return took
}

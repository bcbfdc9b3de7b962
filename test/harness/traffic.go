package harness

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"

	"functionapp.dev/operator/test/load"
)

// URL is the app's default route.
func (a App) URL() string { return RouterURL + "/" + a.Namespace + "/" + a.Name }

// Call makes one GET.
func (a App) Call() load.Answer { return Call(load.Request{URL: a.URL()}) }

// Post makes one POST.
func (a App) Post(body string) load.Answer { return Call(load.Request{URL: a.URL(), Body: body}) }

// Call makes one call of any kind.
func Call(request load.Request) load.Answer { return load.Call(Ctx, request) }

// Sample makes that many POSTs over enough connections to reach every router.
func (a App) Sample(calls int) load.Answers {
	return load.Start(load.Request{URL: a.URL(), Body: "ping"}, load.Options{Clients: 10, Calls: calls}).Wait()
}

// Traffic is load that ends with the spec at the latest.
type Traffic struct{ *load.Run }

// StartTraffic starts clients that send POSTs, which a router never retries. It returns once the first answers arrive.
func (a App) StartTraffic(clients int, pause time.Duration) Traffic {
	GinkgoHelper()
	return a.StartLoad(load.Options{Clients: clients, Pause: pause})
}

// StartLoad is StartTraffic with all options.
func (a App) StartLoad(options load.Options) Traffic {
	GinkgoHelper()
	return StartRequests(load.Request{URL: a.URL(), Body: "ping"}, options)
}

// StartRequests is StartLoad for any request.
func StartRequests(request load.Request, options load.Options) Traffic {
	GinkgoHelper()
	traffic := Traffic{load.Start(request, options)}
	DeferCleanup(func() { traffic.Stop() })
	traffic.Next(options.Clients)
	return traffic
}

// Next waits for the answers to at least that many calls that begin from now on.
func (t Traffic) Next(calls int) load.Answers {
	GinkgoHelper()
	now := time.Now()
	Eventually(func() int { return len(t.Answers().Since(now)) }).WithPolling(50 * time.Millisecond).Should(BeNumerically(">=", calls))
	return t.Answers().Since(now)
}

// ExpectNoLoss stops the traffic, and fails the spec if any call failed.
func (t Traffic) ExpectNoLoss() load.Answers {
	GinkgoHelper()
	answers := t.Stop()
	Expect(answers.Failed()).To(BeEmpty(), "of %d calls", len(answers))
	GinkgoWriter.Printf("%d calls, none lost\n", len(answers))
	return answers
}

// Say matches a whole 2xx answer with this body.
func Say(body string) OmegaMatcher {
	return gcustom.MakeMatcher(func(answer load.Answer) (bool, error) { return answer.OK() && answer.Body == body, nil }).
		WithTemplate("Expected the answer\n\t{{.Actual}}\n{{.To}} be a whole 2xx that says {{printf \"%.200q\" .Data}}", body)
}

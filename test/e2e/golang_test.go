package e2e

import (
	"bufio"
	"context"
	"io"
	"maps"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Go code", Label("go"), Ordered, ContinueOnFailure, func() {
	const hello = "Hello, world, from v1"
	var app App
	BeforeAll(func() {
		app = Deploy(NewNamespace("go"), "hello", languageCase{language: "go", library: "lib/words.go"}.code(strings.Clone), Timeout("5s"))
	})
	BeforeEach(func() { DescribeOnFailure(app.Namespace) })

	It("streams a reply through the guard and the router", Label("streams"), func() {
		reply := bufio.NewReader(beginCall(app, "stream", nil).Body)
		Expect(reply.ReadString('\n')).To(Equal("first\n"))

		Expect(app.Do("resume")).To(HaveField("OK()", true))

		Expect(io.ReadAll(reply)).To(BeEquivalentTo("second\n"))
	})

	It("takes over a connection, as for a WebSocket", Label("streams"), func() {
		response := beginCall(app, "upgrade", http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}})
		Expect(response.StatusCode).To(Equal(http.StatusSwitchingProtocols))
		echoes := bufio.NewReader(response.Body)
		for _, line := range []string{"ping\n", "pong\n"} {
			Expect(io.WriteString(response.Body.(io.Writer), line)).Error().NotTo(HaveOccurred())
			Expect(echoes.ReadString('\n')).To(Equal(line))
		}
	})

	It("that ignores its timeout gets 504, and a new worker that loses no other call", Label("timeout"), func() {
		traffic := app.StartTraffic(5, gentlePause)

		Expect(app.Do("ignore-context")).To(HaveField("Status", http.StatusGatewayTimeout))

		expectWarning(app, hanging.reason, hanging.message)
		Expect(traffic.Next(20)).To(HaveEach(Say(hello)))
		traffic.ExpectNoLoss()
		Expect(app.Restarts()).To(BeZero())
	})
})

// beginCall returns once the head of the reply has come. The call ends with the spec.
func beginCall(app App, action string, header http.Header) *http.Response {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(Ctx, WaitTimeout)
	DeferCleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, app.URL()+"?do="+action, nil)
	Expect(err).NotTo(HaveOccurred())
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	context.AfterFunc(ctx, func() { _ = response.Body.Close() })
	return response
}

package e2e

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
)

var _ = It("Go code that ignores its timeout gets 504, and its pod restarts without losing another call", Label("timeout", "go"), func() {
	code := conformer{language: "go", library: "lib/words.go"}.code(strings.Clone)
	app := Deploy(NewNamespace("runaway-go"), "runaway", code, Timeout("2s"))
	traffic := app.StartTraffic(5, gentlePause)

	Expect(app.Do("ignore-context")).To(HaveField("Status", http.StatusGatewayTimeout))

	Eventually(app.Restarts).Should(BeEquivalentTo(1))
	Eventually(app.Events).Should(ContainElement(HaveField("Reason", "RuntimeHang")))
	Expect(traffic.Next(20)).To(HaveEach(Say("Hello, world, from v1")))
	traffic.ExpectNoLoss()
})

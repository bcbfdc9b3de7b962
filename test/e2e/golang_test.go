package e2e

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Go code that ignores its timeout gets 504", Label("timeout", "go"), func() {
	var code Option
	BeforeEach(func() { code = languageCase{language: "go", library: "lib/words.go"}.code(strings.Clone) })

	It("and its pod restarts without losing another call", func() {
		app := Deploy(NewNamespace("runaway-go"), "runaway", code, Timeout("2s"))
		traffic := app.StartTraffic(5, gentlePause)

		Expect(app.Do("ignore-context")).To(HaveField("Status", http.StatusGatewayTimeout))

		Eventually(app.Restarts).Should(BeEquivalentTo(1))
		Eventually(app.Events).Should(ContainElement(HaveField("Reason", "RuntimeHang")))
		Expect(traffic.Next(20)).To(HaveEach(Say("Hello, world, from v1")))
		traffic.ExpectNoLoss()
	})

	It("and its pod is replaced if it is from a pool", Label("extended"), func() {
		app := Deploy(NewNamespace("runaway-go"), "runaway", code, Timeout("2s"), Pooled("2m"))
		Expect(app.Call()).To(Say("Hello, world, from v1"))

		Expect(app.Do("ignore-context")).To(HaveField("Status", http.StatusGatewayTimeout))

		Eventually(app.Events).Should(ContainElement(HaveField("Reason", "RuntimeHang")))
		Eventually(app.Call).Should(Say("Hello, world, from v1"))
	})
})

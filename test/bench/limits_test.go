package bench

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
)

var _ = DescribeTable("Stopping a call at a timeout of 2 s", Label("timeout"),
	func(language string, code Option, actions ...string) {
		app := Deploy(NewNamespace("timeout"), "runaway", code, Timeout("2s"))
		// Each router's first call to a Function waits for Fission's executor, before any timeout runs.
		Expect(app.Sample(40).Failed()).To(BeEmpty())
		var waits figures.Samples
		for _, action := range slices.Repeat(actions, 3) {
			answer := app.Do(action)
			Expect(answer).To(HaveField("Status", http.StatusGatewayTimeout))
			Expect(app.Call()).To(Say("fine"))
			GinkgoWriter.Println(action, answer.Took)
			waits = append(waits, answer.Took)
		}
		const limit = 2500 * time.Millisecond
		figures.Record("Runaway call to 504, at a 2 s timeout, "+language, waits, "all under 2.5 s", slices.Max(waits) < limit)
		share := app.CPUShare()
		figures.Record("CPU afterwards, "+language, fmt.Sprintf("%.1f%% of a core", 100*share), "under 5%", share < 0.05)
	},
	Entry("Python", "Python", UnrulyPython, "spin", "sleep"),
	Entry("Node.js", "Node.js", UnrulyNode, "spin", "sleep", "never"),
)

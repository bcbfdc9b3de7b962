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

var _ = DescribeTable("Serving again after a crash, with the operator down", Label("recovery"), Serial,
	func(language string, code Option) {
		// Each crash has an app of its own, because the kubelet delays a container's second restart.
		namespace := NewNamespace("recovery")
		actions := slices.Repeat([]string{"exit", "hoard"}, 3)
		var apps []App
		for i := range actions {
			apps = append(apps, Deploy(namespace, fmt.Sprint("app-", i), code, LittleMemory))
		}
		StopOperator()

		var outages figures.Samples
		for i, app := range apps {
			outages = append(outages, timed(func() {
				Expect(app.Do(actions[i])).To(HaveField("OK()", false))
				waitForAnswer(app.URL())
			}))
			Eventually(app.Restarts).Should(BeEquivalentTo(1))
		}
		figures.Record("Exit or out of memory to the next answer, "+language, outages, "all under 10 s", slices.Max(outages) < 10*time.Second)
	},
	Entry("Python", "Python", UnrulyPython),
	Entry("Node.js", "Node.js", UnrulyNode),
)

package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// workerFault is a way in which unruly code ends its worker.
type workerFault struct {
	action string
	status int
	// reason and message are the event's.
	reason, message string
}

var (
	exiting = workerFault{"exit", http.StatusBadGateway, "RuntimeExit", "exited with code 3"}
	hanging = workerFault{"hang", http.StatusGatewayTimeout, "RuntimeHang", "hung past its timeout"}
)

var _ = DescribeTable("A worker that exits, hangs or runs out of memory is replaced, and an event says why", Label("recovery"),
	func(code Option) {
		app := Deploy(NewNamespace("recovery"), "unruly", code, LittleMemory, Timeout("5s"))

		for _, fault := range []workerFault{exiting, hanging} {
			recoverFrom(app, fault)
			expectWarning(app, fault.reason, fault.message)
		}

		// Under cgroup v2 the kernel ends the whole container, so neither the answer nor the restarts are certain.
		Expect(app.Do("hoard")).To(HaveField("OK()", false))
		expectWarning(app, "RuntimeOutOfMemory", "out of memory")
		Eventually(app.Call).Should(Say("fine"))
		Expect(app.WaitReady()).To(HaveReason(v1alpha1.ReasonDeployed))
	},
	Entry("Python", UnrulyPython),
	Entry("Node.js", Label("extended"), UnrulyNode),
)

// recoverFrom expects a fault to cost the call that causes it, and no restart. Beside other specs' builds, a new worker can
// take longer to load than a call may wait. So it is the conformance suite that shows that waiting calls are served.
func recoverFrom(app App, fault workerFault) {
	GinkgoHelper()
	By(app.Name + ": " + fault.action)
	Expect(app.Do(fault.action)).To(And(HaveField("Status", fault.status), HaveField("Revision()", app.Status().Stable.Revision)))
	Eventually(app.Call).Should(Say("fine"))
	Eventually(app.Pods).Should(HaveEach(BeReadyPod()))
	Expect(app.Sample(20)).To(HaveEach(Say("fine")))
	Expect(app.Restarts()).To(BeZero())
}

func expectWarning(app App, reason, text string) {
	GinkgoHelper()
	Eventually(app.Events).Should(ContainElement(And(
		HaveField("Type", corev1.EventTypeWarning), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))), app.Name)
}

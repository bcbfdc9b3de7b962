package e2e

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Deleting an app", Label("deletion"), startEarly, func() {
	DescribeTable("finishes its calls, leaves nothing, and does not disturb its neighbour",
		func(cascade string) {
			namespace := NewNamespace("delete")
			neighbour := Deploy(namespace, "neighbour", NodeSaying("still here", 0))
			app := Deploy(namespace, "doomed", sleeper("nodejs", "v1"))
			app.Edit(sleeper("nodejs", "v2")).WaitReady()
			neighbours := Not(ContainSubstring(app.Name))
			traffic := neighbour.StartTraffic(3, gentlePause)
			// The call is longer than a stopping pod sleeps, so only the drain can save it.
			call := beginLongCall(app, 12*time.Second)

			Kubectl("delete", "functionapp", app.Name, "--namespace="+namespace, "--cascade="+cascade)

			Expect(call.Wait()).To(ConsistOf(Say("v2")))
			Expect(app.Sample(20)).To(HaveEach(HaveField("Status", http.StatusNotFound)))
			Expect(Objects(writtenByOperator(), app.Owned()...)).To(BeEmpty())
			Eventually(everythingIn).WithArguments(namespace).Should(HaveEach(neighbours))
			traffic.ExpectNoLoss()
		},
		Entry("in the background", "background"),
		Entry("in the foreground", Label("extended"), "foreground"),
	)

	It("finishes when its Fission objects are deleted with it", func() {
		app := Deploy(NewNamespace("together"), "doomed", PythonSaying("hi", 0))

		Kubectl("delete", "functions.fission.io,packages.fission.io,environments.fission.io,httptriggers.fission.io,functionapps",
			"--all", "--namespace="+app.Namespace, "--wait=false")

		Eventually(everythingIn).WithArguments(app.Namespace).ShouldNot(ContainElement(ContainSubstring(app.Name)))
	})

	It("finishes when its namespace is deleted during a drain", Label("extended"), func() {
		app := Deploy(NewNamespace("draining"), "doomed", sleeper("nodejs", "v1"))
		beginLongCall(app, 50*time.Second)
		app.Edit(sleeper("nodejs", "v2")).WaitReady()
		namespace := &corev1.Namespace{ObjectMeta: Named("", app.Namespace)}

		Expect(client.IgnoreNotFound(K8s.Delete(Ctx, namespace))).To(Succeed())

		WaitGone(namespace)
		Expect(OperatorLog()).NotTo(ContainSubstring("unable to create new content in namespace " + app.Namespace))
	})
})

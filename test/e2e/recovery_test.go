package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// runtimeFault is a way for a runtime to crash or hang. Each gets an app of its own, because the kubelet delays a container's second restart.
type runtimeFault struct {
	name   string
	code   Option
	action string
	event  string
}

var (
	crashes = []runtimeFault{
		{"python-exit", UnrulyPython, "exit", "exited with code 3"},
		{"python-memory", UnrulyPython, "hoard", "out of memory"},
		{"node-exit", UnrulyNode, "exit", "exited with code 3"},
		{"node-memory", UnrulyNode, "hoard", "out of memory"},
	}
	hangs = []runtimeFault{
		{"python-hang", UnrulyPython, "hang", "hung past its timeout"},
		{"node-hang", UnrulyNode, "hang", "hung past its timeout"},
		{"node-freeze", UnrulyNode, "freeze", "liveness probe"},
	}
)

var _ = Describe("A runtime", Label("recovery"), func() {
	It("that hangs is restarted, and an event says why", func() {
		apps := deployFor(hangs, Timeout("2s"))
		recoverFrom(hangs, apps)
		expectEvents(hangs, apps)
	})

	It("that exits or runs out of memory serves again, and an event says why", func() {
		apps := deployFor(crashes, LittleMemory)
		recoverFrom(crashes, apps)
		expectEvents(crashes, apps)
	})

	DescribeTable("that is busy with one long call stays on the route",
		func(code Option) {
			app := Deploy(NewNamespace("busy"), "busy", code)
			pod := app.Pods()[0]

			// The call is long enough for three of the kubelet's probes to fail.
			Expect(app.Call()).To(And(Say("done"), HaveField("Took", BeNumerically(">=", 20*time.Second))))

			Expect(app.Pods()).To(ConsistOf(And(HaveField("Name", pod.Name), HaveField("Status.Conditions", pod.Status.Conditions))))
			Expect(app.Restarts()).To(BeZero())
		},
		Entry("Python", PythonSaying("done", 20*time.Second)),
		Entry("Node.js", Node(`module.exports = () => {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20_000);
  return { status: 200, body: "done" };
};`)),
	)
})

func deployFor(faults []runtimeFault, option Option) []App {
	GinkgoHelper()
	namespace := NewNamespace("recovery")
	var apps []App
	for _, fault := range faults {
		apps = append(apps, NewApp(namespace, fault.name, fault.code, option))
	}
	for _, app := range apps {
		app.WaitReady()
	}
	return apps
}

func recoverFrom(faults []runtimeFault, apps []App) {
	GinkgoHelper()
	var fatal []*load.Run
	for i, app := range apps {
		fatal = append(fatal, load.Start(load.Request{URL: app.URL() + "?do=" + faults[i].action, Body: "now"}, load.Options{Calls: 1}))
	}
	for i, app := range apps {
		Expect(fatal[i].Wait().Failed()).To(HaveLen(1), app.Name)
		Eventually(app.Restarts).Should(BeEquivalentTo(1), app.Name)
		waitForReadyPods(app, 1)
		Expect(app.Sample(20).Bodies()).To(Equal(map[string]int{"fine": 20}), app.Name)
	}
}

func expectEvents(faults []runtimeFault, apps []App) {
	GinkgoHelper()
	for i, app := range apps {
		Eventually(app.Events).Should(ContainElement(And(
			HaveField("Type", corev1.EventTypeWarning), HaveField("Message", ContainSubstring(faults[i].event)))), app.Name)
		Expect(app.WaitReady()).To(HaveReason(v1alpha1.ReasonDeployed))
	}
}

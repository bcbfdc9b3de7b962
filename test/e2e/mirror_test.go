package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// shop is code that logs each copy, runs a statement with the item that was asked for, and answers with its version.
func shop(version, statement string) Option {
	return Python(fmt.Sprintf(`import time
from flask import request

def main():
    if request.headers.get("X-FunctionApp-Mirror"):
        print("copy of", request.method, flush=True)
    item = int(request.args.get("item", 0))
    %s
    return {"item": item, "version": %q, "at": time.time()}
`, statement, version))
}

// askForItems starts a client for each of ten inputs.
func askForItems(app App) (stop func() load.Answers) {
	var clients []Traffic
	for item := range 10 {
		clients = append(clients, StartRequests(load.Request{URL: fmt.Sprint(app.URL(), "?item=", item)}, load.Options{Clients: 1, Pause: 4 * gentlePause}))
	}
	return func() (all load.Answers) {
		for _, client := range clients {
			all = append(all, client.ExpectNoLoss()...)
		}
		return all
	}
}

func copiesSeen(app App, method string) int {
	log, _ := TryKubectl("", "fnapp", "logs", app.Name, "--namespace="+app.Namespace)
	return strings.Count(log, "copy of "+method)
}

var _ = Describe("A mirror", Label("mirror"), func() {
	It("rejects a candidate that raises on one input in ten before any caller meets it, and passes a healthy one", func() {
		app := Deploy(NewTenant("mirror", v1alpha1.FunctionTenantSpec{}).WaitReady().Name, "shop", shop("v1", "pass"),
			Settings("canary: {weight: 0, mirror: {compare: Body, ignore: [$.at]}}"))
		stable, stop := app.Status().Stable.Revision, askForItems(app)
		posts := app.StartTraffic(1, gentlePause)

		status := app.Edit(shop("v2", "1 / (item - 7)")).WaitReason(v1alpha1.ReasonMirrorRejected)
		Expect(status.Failure.Describe()).To(HavePrefix("main.py:8: ZeroDivisionError: division by zero. Of "))

		mirror := app.Edit(shop("v3", "pass")).WaitReason(v1alpha1.ReasonCanaryHeld).Mirror
		Expect(mirror).To(And(HaveField("Verdict", v1alpha1.VerdictNoWorse), HaveField("Calls", BeNumerically(">=", 100)), HaveField("Failed", BeZero()),
			HaveField("Different", mirror.Calls), HaveField("Differences", ConsistOf("$.version"))))
		Expect(copiesSeen(app, "GET")).To(BeNumerically(">=", 100))
		Expect(copiesSeen(app, "POST")).To(BeZero())
		Expect(append(stop(), posts.ExpectNoLoss()...)).To(HaveEach(HaveField("Revision()", stable)))
	})

	It("rejects a candidate that hangs, whose copies no caller waits for", Label("extended"), func() {
		app := Deploy(NewNamespace("mirror"), "shop", shop("v1", "pass"), Timeout("20s"), Concurrency(8), Settings("canary: {mirror: {}}"))
		stop := askForItems(app)

		status := app.Edit(shop("v2", "time.sleep(3600)")).WaitReason(v1alpha1.ReasonMirrorRejected)

		Expect(status.Failure.Describe()).To(HavePrefix("main.py:8: Timeout"))
		Expect(stop()).To(HaveEach(HaveField("Took", BeNumerically("<", 20*time.Second))), "a call that had waited for its copy would have taken its timeout")
	})

	It("copies POSTs to a Pooled candidate if asked, and stops when the operator does", Label("extended"), Serial, func() {
		app := Deploy(NewNamespace("mirror"), "shop", shop("v1", "pass"), Pooled(""), Settings("canary: {mirror: {calls: 100000, methods: [POST], timeout: 1h}}"))
		traffic := app.StartTraffic(2, gentlePause)
		app.Edit(shop("v2", "pass")).WaitFor(HaveField("Mirror.Calls", BeNumerically(">", 20)))
		copies := func() int { return copiesSeen(app, "POST") }

		StopOperator()
		Eventually(func() int {
			before := copies()
			traffic.Next(20)
			return copies() - before
		}).WithTimeout(20 * time.Second).Should(BeZero())

		stopped := copies()
		StartOperator()
		Eventually(copies).Should(BeNumerically(">", stopped))
		traffic.ExpectNoLoss()
	})
})

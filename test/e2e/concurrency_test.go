package e2e

import (
	"net/http"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// A call to "work" takes a second, and one to "meet" ends only when three have begun. Any other says how many have worked.
var busyPython = Python(`import os, tempfile, time
from flask import request

worked = 0

def main():
    global worked
    match request.args.get("do"):
        case "work":
            worked += 1
            time.sleep(1)
        case "meet":
            os.makedirs("/tmp/met", exist_ok=True)
            tempfile.mkdtemp(dir="/tmp/met")
            while len(os.listdir("/tmp/met")) < 3:
                time.sleep(0.05)
    return str(worked)
`)

var _ = It("A pod sheds the calls that it cannot take, and runs them side by side once concurrency is raised", Label("concurrency"), func() {
	app := Deploy(NewNamespace("concurrency"), "busy", busyPython, Timeout("10s"))
	atOnce := func(calls int, action string) load.Answers {
		return load.Start(load.Request{URL: app.URL() + "?do=" + action, Body: "now"}, load.Options{Clients: calls, Calls: calls}).Wait()
	}
	pod, before := app.Pods()[0], app.Status().Stable

	By("sending three times the work that fits into the queue's 10 s")
	answers := atOnce(30, "work")
	shed := answers.Failed()
	Expect(shed).To(HaveEach(And(HaveField("Status", http.StatusServiceUnavailable),
		HaveField("Header", HaveKey("Retry-After")), HaveField("Body", ContainSubstring("Overloaded")))))
	Expect(len(shed)).To(BeNumerically("<", len(answers)))
	Expect(app.Call()).To(Say(strconv.Itoa(len(answers)-len(shed))), "a call that is shed should never run")
	Expect(app.Pods()).To(ConsistOf(And(HaveField("Name", pod.Name), HaveField("Status.Conditions", pod.Status.Conditions))))

	By("raising concurrency under load")
	traffic := app.StartTraffic(3, gentlePause)
	after := app.Edit(Concurrency(3)).WaitFor(And(
		HaveField("Stable.FunctionName", Not(Equal(before.FunctionName))), HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue)))
	traffic.Next(20)
	traffic.ExpectNoLoss()
	Expect(after.Stable.Revision).To(Equal(before.Revision))
	Expect(atOnce(3, "meet").Failed()).To(BeEmpty())
})

package e2e

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

func fnapp(app App, command string, flags ...string) string {
	GinkgoHelper()
	return Kubectl(append([]string{"fnapp", command, app.Name, "--namespace=" + app.Namespace}, flags...)...)
}

// raisingOn is the language's code, which raises for this action instead of for "fail", and quotes the Secret of createPassword.
func (c languageCase) raisingOn(action string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		c.code(strings.Clone)(spec)
		spec.Code.Files[c.main] = v1alpha1.FileText(strings.NewReplacer(`"fail"`, `"`+action+`"`, "'fail'", "'"+action+"'", "cheese", "opensesame").
			Replace(string(spec.Code.Files[c.main])))
	}
}

var _ = Describe("An error", Label("errors"), func() {
	for _, c := range languageCases {
		It("of a "+c.language+" canary is named a minute after its rollback, with no Secret value", Label("extended"), startEarly, func() {
			namespace := NewNamespace("errors")
			createPassword(namespace)
			app := Deploy(namespace, "hello", c.code(strings.Clone), Settings("secrets: [db]"))
			traffic := StartRequests(load.Request{URL: app.URL() + "?do=break"}, load.Options{Clients: 5, Pause: gentlePause})

			rejected := app.Edit(c.raisingOn("break"), CanaryWeight(30)).WaitReason(v1alpha1.ReasonCanaryRejected).Rejection
			traffic.Stop()
			waitOnlyStableRemains(app)
			time.Sleep(time.Minute)

			status := app.Status()
			Expect(status.Failure).To(And(HaveField("File", c.main), HaveField("Line", c.raised.Line), HaveField("Message", HavePrefix(c.raised.Type+": out of [redacted]"))))
			Expect(status.Errors).To(ConsistOf(And(HaveField("Revision", rejected.Revision), HaveField("CallError", Satisfy(c.raisedInMain().SameKind)))))
			Expect(fnapp(app, "errors")).To(And(MatchRegexp(`(?m)^    .*%s\D+%d\b`, c.main, c.raised.Line), Not(ContainSubstring("opensesame"))))
			Expect(Kubectl("get", "fnapp,fnrev,events", "--namespace="+namespace, "--output=jsonpath={..status}{..message}")).NotTo(ContainSubstring("opensesame"))
		})
	}

	It("of a whole app is counted, logged with its call, and shown by the plugin", func() {
		app := Deploy(NewNamespace("errors"), "shop", Python(`from flask import Flask, request

app = Flask(__name__)

@app.get("/price")
def price():
    return {}["price"]

@app.get("/trace")
def trace():
    return request.headers["traceparent"]
`), Route(v1alpha1.Route{Prefix: new(true), StripPrefix: new(true)}))
		const traceID = "0af7651916cd43dd8448eb211c80319c"
		traced := Call(load.Request{URL: app.URL() + "/trace", Header: http.Header{"Traceparent": {"00-" + traceID + "-b7ad6b7169203331-01"}}})
		Expect(traced.Body).To(ContainSubstring(traceID))
		Expect(traced.Header.Get(guard.RequestIDHeader)).NotTo(BeEmpty())

		answer := Call(load.Request{URL: app.URL() + "/price", Header: http.Header{guard.RequestIDHeader: {"order-17"}}})

		Expect(answer.Header.Values(guard.RequestIDHeader)).To(ConsistOf("order-17"))
		app.WaitFor(HaveField("Errors", ConsistOf(HaveField("CallError", v1alpha1.CallError{Type: "KeyError", Message: "'price'", File: "main.py", Line: 7}))))
		Expect(fnapp(app, "logs")).To(MatchRegexp(`order-17.*GET.*/price|GET.*/price.*order-17`))
		Expect(fnapp(app, "errors")).To(And(ContainSubstring("Request order-17"), ContainSubstring(`return {}["price"]`)))
		Expect(fnapp(app, "status")).To(MatchRegexp(`Error: +main.py:7: KeyError`))
		Eventually(fnapp).WithArguments(app, "status").Should(MatchRegexp(`Calls: +2 in .*50% failed; half took under`))

		By("failing a check")
		app.Edit(Version("2"), Settings("checks: [{path: /price}]"))
		expectReason(app, v1alpha1.ReasonCheckFailed, "main.py:7: checks[0] (GET) expected a status from 200 to 299, but got status 500 for KeyError: 'price'")
	})

	report := Python(`from flask import request

def main():
    if request.path == "/broken":
        raise ValueError("no report")
    return request.method + " " + request.path
`)

	It("of a schedule shows in status, and the plugin runs a schedule of an app that has no route", func() {
		app := Deploy(NewNamespace("errors"), "report", report,
			Settings(`{route: {enabled: false}, schedules: [{cron: "@every 2s", path: /broken}, {cron: "@yearly", method: PUT, path: /archive}]}`))

		app.WaitFor(HaveField("Schedules", HaveExactElements(HaveField("LastStatus", int32(500)), HaveField("Since", BeNil()))))
		Eventually(app.Events).Should(ContainElement(HaveField("Reason", "ScheduleFailing")))
		Expect(fnapp(app, "invoke", "--schedule=@yearly")).To(Equal("PUT /archive"))
		Expect(fnapp(app, "invoke", "--path=/other")).To(Equal("GET /other"))
	})

	DescribeTable("the plugin wakes an app that sleeps, to run its schedule", Label("extended"), func(scaling string) {
		app := Deploy(NewNamespace("wake"), "report", report, Settings(`{route: {enabled: false}, schedules: [{cron: "@yearly"}], scaling: `+scaling+`}`))
		Eventually(app.Pods).Should(BeEmpty())
		Expect(fnapp(app, "invoke", "--schedule=1")).To(Equal("POST /"))
		Eventually(app.Pods).WithTimeout(3 * time.Minute).Should(BeEmpty())
	}, Entry("Pooled", "{mode: Pooled, idleTimeout: 10s}"), Entry("Dedicated", "{minReplicas: 0, idleTimeout: 10s}"))
})

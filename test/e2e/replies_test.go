package e2e

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// Without the guard's hold, Fission's router cuts short some replies in every hundred of these.
var _ = DescribeTable("Replies to POSTs that are answered at once arrive whole", Label("replies"),
	func(code Option) {
		const calls = 20_000
		want := strings.Repeat("x", 8000)
		app := Deploy(NewNamespace("replies"), "instant", code, Replicas(2))
		waitForReadyPods(app, 2)

		answers := load.Start(load.Request{URL: app.URL(), Body: "ping"}, load.Options{Clients: 40, Calls: calls}).Wait()

		Expect(answers).To(HaveLen(calls))
		Expect(answers.Where(func(a load.Answer) bool { return !a.OK() || a.Body != want })).To(BeEmpty())
	},
	Entry("from Python", Python(`def main(): return "x" * 8000`)),
	Entry("from Node.js", Node(`module.exports = async (context) => ({ status: 200, body: "x".repeat(8000) });`)),
)

package bench

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// Without the guard's hold, Fission's router cuts short some replies in every hundred of these.
var _ = DescribeTable("Replies of 8 kB to POSTs that are answered at once", Label("replies"),
	func(function hello) {
		const calls = 20_000
		want := strings.Repeat("x", 8000)
		app := Deploy(NewNamespace("replies"), "instant", function.saying(want), Replicas(2))

		answers := load.Start(load.Request{URL: app.URL(), Body: "ping"}, load.Options{Clients: 40, Calls: calls}).Wait()

		Expect(answers).To(HaveLen(calls))
		cut := len(answers.Where(func(a load.Answer) bool { return !a.OK() || a.Body != want }))
		figures.Record("Replies of 8 kB that do not arrive whole, "+function.name, fmt.Sprintf("%d of %d", cut, calls),
			"at most 1 in 10,000", cut <= calls/10_000)
	},
	hellos[:2], // Python and Node.js.
)

package bench

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = DescribeTable("A handler that waits for 0.2 s, beside plain Fission", Label("concurrency", "guard"),
	func(function hello) {
		app := Deploy(NewNamespace("concurrency"), "app", function.saying("hi"), Concurrency(8))
		plainURL := function.deployBeside(app, "")
		waitForAnswer(plainURL)

		var plain, guarded float64
		inRandomOrder(func() { plain = callsPerSecond(plainURL) }, func() { guarded = callsPerSecond(app.URL()) })

		figures.Record("A 0.2 s handler with `concurrency: 8`, "+function.name, fmt.Sprintf("%.1f calls/s: %.1f×", guarded, guarded/plain),
			fmt.Sprintf("at least 7× plain Fission, %.1f calls/s", plain), guarded >= 7*plain)
	},
	Entry("Python", python.with("import time\ndef main():\n    time.sleep(0.2)\n    return %q")),
	Entry("Ruby", ruby.with("def handler\n  sleep 0.2\n  %q\nend")),
	Entry("Perl", perl.with("sub { select undef, undef, undef, 0.2; return %q }")),
	Entry("PHP", php.with(`<?php function handler($context) { usleep(200000); $context["response"]->getBody()->write(%q); }`)),
)

// callsPerSecond runs to the last answer, since a server that takes one call at a time may answer in bursts.
func callsPerSecond(url string) float64 {
	GinkgoHelper()
	const clients = 12
	// Each router's first call to a Function waits for Fission's executor.
	load.Start(load.Request{URL: url}, load.Options{Clients: clients, Calls: clients}).Wait()
	start := time.Now()
	answers := load.Start(load.Request{URL: url}, load.Options{Clients: clients, For: 4 * time.Second}).Wait()
	took := time.Since(start)
	Expect(answers).To(HaveEach(Say("hi")))
	return float64(len(answers)) / took.Seconds()
}

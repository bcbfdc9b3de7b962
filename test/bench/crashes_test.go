package bench

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// In each language, a POST ends the process.
var crashingPython = python.with(`import os
from flask import request
def main(): return os._exit(3) if request.method == "POST" else %q`)

var _ = Describe("Crashes in a row", Label("recovery", "guard"), func() {
	DescribeTable("of an app",
		func(function hello) {
			app := Deploy(NewNamespace("recovery"), "app", function.saying("hi"))
			// Each router's first call to a Function waits for Fission's executor.
			Expect(load.Start(load.Request{URL: app.URL()}, load.Options{Clients: 10, Calls: 20}).Wait().Failed()).To(BeEmpty())

			outages := crash(app.URL(), 5)

			restarts := app.Restarts()
			figures.Record("Five crashes in a row, each to the next answer, "+function.name, fmt.Sprintf("%v; %d restarts", outages, restarts),
				"all under 1 s, and no restart of the container", slices.Max(outages) < time.Second && restarts == 0)
		},
		Entry("Python", crashingPython),
		Entry("Node.js", node.with(`module.exports = async ({ request }) => request.method === "POST" ? process.exit(3) : { status: 200, body: %q };`)),
		Entry("Go", golang.with(`package main
import ("net/http"; "os")
func Handler(w http.ResponseWriter, r *http.Request) { if r.Method == "POST" { os.Exit(3) }; w.Write([]byte(%q)) }`)),
		Entry("Ruby", ruby.with("def handler(context)\n  context.request.env['REQUEST_METHOD'] == 'POST' ? exit!(3) : %q\nend")),
		Entry("Perl", perl.with("use POSIX (); sub { $_[0]->method eq 'POST' ? POSIX::_exit(3) : %q }")),
		Entry("PHP", php.with(`<?php function handler($context) {
  if ($context["request"]->getMethod() === "POST") posix_kill(getmypid(), SIGKILL);
  $context["response"]->getBody()->write(%q);
}`)),
	)

	// The kubelet doubles its delay at each crash, in any language, so five would take minutes.
	It("of a plain Fission function", func() {
		app := Deploy(NewNamespace("recovery"), "app", crashingPython.saying("hi"))
		url := crashingPython.deployBeside(app, "")
		waitForAnswer(url)

		outages := crash(url, 2)

		figures.Report("Two crashes in a row on plain Fission, Python", fmt.Sprintf("%.1f s, then %.1f s", outages[0].Seconds(), outages[1].Seconds()))
	})
})

// crash times each outage, from the call that causes it.
func crash(url string, times int) (outages figures.Samples) {
	GinkgoHelper()
	for range times {
		start := time.Now()
		Expect(Call(load.Request{URL: url, Body: "crash"})).To(HaveField("OK()", false))
		waitForAnswer(url)
		outages = append(outages, time.Since(start))
	}
	return outages
}

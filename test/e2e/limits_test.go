package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = DescribeTable("Code that overruns its timeout gets 504, and stops", Label("timeout"),
	func(code Option, actions ...string) {
		namespace := NewNamespace("timeout")
		app := NewApp(namespace, "runaway", code, Timeout("2s"))
		neighbour := Deploy(namespace, "neighbour", code).StartTraffic(2, gentlePause)
		app.WaitReady()

		for _, action := range actions {
			By(action)
			answer := app.Do(action)
			Expect(answer).To(HaveField("Status", http.StatusGatewayTimeout))
			Expect(answer.Body).To(And(ContainSubstring(`"app":"runaway"`), ContainSubstring(`"limit":"2s"`)))
			Expect(app.Call()).To(Say("fine"))
		}

		Eventually(app.CPUShare).Should(BeNumerically("<", 0.05))
		Expect(app.Restarts()).To(BeZero())
		neighbour.ExpectNoLoss()
	},
	Entry("Python", UnrulyPython, "spin", "sleep"),
	Entry("Node.js", UnrulyNode, "spin", "sleep", "never"),
)

var _ = DescribeTable("Bodies up to maxRequestBody arrive whole, and larger ones get 413", Label("bodies"),
	func(digest Option) {
		const limit = 10 << 20
		app := Deploy(NewNamespace("bodies"), "digest", digest)
		text := func(size int) string { return `["€` + strings.Repeat("a", size-7) + `"]` }
		binary := func(size int) string { return strings.Repeat("\x00\xff\r\n", size)[:size] }

		for kind, bodyOf := range map[string]func(int) string{
			"application/json": text, "text/plain": text, "application/octet-stream": binary,
		} {
			for _, chunked := range []bool{false, true} {
				By(fmt.Sprintf("%s, chunked: %t", kind, chunked))
				post := func(body string) load.Answer {
					// Call would ask to close the connection, and the router then resets an upload that is answered early.
					request := load.Request{URL: app.URL(), Header: http.Header{"Content-Type": {kind}}, Body: body, Chunked: chunked}
					return load.Start(request, load.Options{Calls: 1}).Wait()[0]
				}
				for _, body := range []string{bodyOf(1 << 20), bodyOf(limit)} {
					Expect(post(body)).To(Say(fmt.Sprintf("%x", sha256.Sum256([]byte(body)))))
				}
				Expect(post(bodyOf(limit + 1))).To(And(
					HaveField("Status", http.StatusRequestEntityTooLarge), HaveField("Body", ContainSubstring("maxRequestBody"))))
			}
		}
		Expect(app.Restarts()).To(BeZero())
	},
	Entry("Python", Python(`import hashlib
from flask import request

def main():
    return hashlib.sha256(request.get_data()).hexdigest()
`)),
	Entry("Node.js", Node(`const { hash } = require("node:crypto");
module.exports = async ({ request }) =>
  ({ status: 200, body: hash("sha256", request.is("json") ? JSON.stringify(request.body) : request.body) });`)),
)

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// The handler hashes the bytes as they were sent. Fission's own examples set BODY_PARSER_LIMIT.
var _ = It("Bodies up to maxRequestBody arrive whole, and larger ones get 413", Label("bodies"), func() {
	const limit = 10 << 20
	app := Deploy(NewNamespace("bodies"), "digest",
		Node(`module.exports = async ({ request }) => ({ status: 200, body: require("node:crypto").hash("sha256", request.rawBody) });`),
		func(spec *v1alpha1.FunctionAppSpec) {
			spec.Env = []v1alpha1.EnvVar{{Name: "BODY_PARSER_LIMIT", Value: "50mb"}}
		})
	// Parsing this and encoding it again would change it.
	text := func(size int) string { return `[1.0, "€` + strings.Repeat("a", size-12) + `"]` }
	binary := func(size int) string { return strings.Repeat("\x00\xff\r\n", size/4+1)[:size] }

	for kind, bodyOf := range map[string]func(int) string{"application/json": text, "application/octet-stream": binary} {
		for _, chunked := range []bool{false, true} {
			By(fmt.Sprintf("%s, chunked: %t", kind, chunked))
			post := func(body string) load.Answer {
				// Call would ask to close the connection, and the router then resets an upload that is answered early.
				request := load.Request{URL: app.URL(), Header: http.Header{"Content-Type": {kind}}, Body: body, Chunked: chunked}
				return load.Start(request, load.Options{Calls: 1}).Wait()[0]
			}
			for _, body := range []string{bodyOf(100), bodyOf(limit)} {
				Expect(post(body)).To(Say(fmt.Sprintf("%x", sha256.Sum256([]byte(body)))))
			}
			Expect(post(bodyOf(limit + 1))).To(And(
				HaveField("Status", http.StatusRequestEntityTooLarge), HaveField("Body", ContainSubstring("maxRequestBody"))))
		}
	}
	Expect(app.Restarts()).To(BeZero())
})

// Command demo shows two problems of plain Fission, the operator removing
// them, and a canary that rolls itself back. Run it with make demo.
//
// Every figure that it prints is measured, and it fails if the operator breaks a promise.
package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/plainfission"
)

const (
	namespace = "demo"
	clients   = 30

	syntaxError = "module.exports = async (context) => {\n  return { status: 200, body: \"oops };\n};\n"
	badImport   = "const pad = require(\"left-pad\");\nmodule.exports = async (context) => ({ status: 200, body: pad(\"v3\", 8) });\n"
	failsHalf   = "let calls = 0;\nmodule.exports = async (context) => ({ status: calls++ % 2 ? 500 : 200, body: \"v4\" });\n"
)

var (
	apply     = []string{"apply", "--server-side", "--filename=-"}
	routerURL = os.Getenv("ROUTER_URL")
	hello     = load.Request{URL: routerURL + "/" + namespace + "/hello", Body: "ping"}
)

func main() {
	if os.Getenv("FUNCTIONAPP_TEST_CLUSTER") == "" {
		fail("run this with make demo, which starts a cluster for it")
	}
	kubectl("", "delete", "namespace", namespace, "--ignore-not-found")
	kubectl("", "create", "namespace", namespace)

	plain := plainfission.Function{Namespace: namespace, Name: "plain", File: "main.js", Image: deploy()}
	heading("2. Update it while %d clients call it without pause", clients)
	updatePlain(plain)
	updateApp()
	heading("3. Push broken code")
	breakPlain(plain)
	breakApp()
	releaseBadCanary()

	heading("The app is still running")
	fmt.Printf("  source .cluster/env\n  kubectl fnapp history hello -n %s\n  curl %s\n  make cluster-down\n", namespace, hello.URL)
}

// slowCode takes half a second to answer with the text, so that calls are always in flight.
func slowCode(text string) string {
	return fmt.Sprintf(`module.exports = async (context) => {
  await new Promise((resolve) => setTimeout(resolve, 500));
  return { status: 200, body: %q };
};
`, text)
}

// deploy returns the runtime image that the app got.
func deploy() string {
	heading("1. Deploy a function from one manifest")
	manifest := appManifest(slowCode("v1"), "")
	quote(manifest)
	start := time.Now()
	kubectl(manifest, apply...)
	status := waitForReason(v1alpha1.ReasonDeployed)
	answer := load.Call(context.Background(), hello)
	expect(answer.OK(), "the app answered %v", answer)
	note("Ready after %.1f s. %s answers %q.", time.Since(start).Seconds(), hello.URL, answer.Body)
	return status.Instances[0].Image
}

func updatePlain(plain plainfission.Function) {
	progress("Deploying the same code as plain Fission objects, and updating that first")
	request := load.Request{URL: routerURL + plain.Path(), Body: "ping"}
	plain.Code = slowCode("v1")
	applyPlain(plain)
	until("the plain function answers", func() bool { return load.Call(context.Background(), request).OK() })
	plain.Code = slowCode("v2")

	answers := underLoad(request, func() { applyPlain(plain) }, "functionName="+plain.Name)

	note("Plain Fission: %d of %d calls failed.", len(answers.Failed()), len(answers))
}

func updateApp() {
	progress("Updating the app. Its old pod stays warm for a while, in case you want it back")
	answers := underLoad(hello, func() {
		kubectl(appManifest(slowCode("v2"), ""), apply...)
	}, v1alpha1.AppLabel+"=hello")

	note("FunctionApp:   %d of %d calls failed. The answers were %v.", len(answers.Failed()), len(answers), tally(answers))
	expect(len(answers.Failed()) == 0, "calls were lost: %s", answers.Failed().GomegaString())
}

// underLoad makes an update, and keeps calling until the pod from before it has gone.
func underLoad(request load.Request, update func(), podSelector string) load.Answers {
	oldPod := strings.TrimSpace(kubectl("", "get", "pods", "--selector="+podSelector, "--output=name"))
	run := load.Start(request, load.Options{Clients: clients})
	update()
	kubectl("", "wait", "--for=delete", oldPod, "--timeout=3m")
	until("the new code answers", func() bool { return run.Answers().Bodies()["v2"] > 0 })
	return run.Stop()
}

func breakPlain(plain plainfission.Function) {
	const patience = 10 * time.Second
	progress("Deploying a syntax error as plain Fission objects, and calling it")
	plain.Name, plain.Code = "plain-broken", syntaxError
	applyPlain(plain)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var answer load.Answer
	until("the route exists", func() bool {
		answer = load.Call(ctx, load.Request{URL: routerURL + plain.Path()})
		return answer.Status != http.StatusNotFound
	})
	outcome := fmt.Sprintf("answered %d", answer.Status)
	if ctx.Err() != nil {
		outcome = fmt.Sprintf("still hung after %s", patience)
	}
	said := kubectl("", "get", "functions.fission.io", plain.Name, "--output=jsonpath={.status.conditions[*].message}")
	note("Plain Fission: the apply succeeded, the call %s, and the Function's status says %q.", outcome, said)
	kubectl("", "delete", "functions.fission.io,deployments", "--selector=!"+v1alpha1.AppLabel, "--wait=false", "--ignore-not-found")
}

func breakApp() {
	run := load.Start(hello, load.Options{Clients: clients})
	refusal, err := tryKubectl(appManifest(syntaxError, ""), apply...)
	expect(err != nil, "the syntax error was not refused")
	note("FunctionApp:   the apply is refused.")
	quote(refusal)

	progress("Applying a bad import, which only running the code can find")
	start := time.Now()
	kubectl(appManifest(badImport, ""), apply...)
	status := waitForReason(v1alpha1.ReasonLoadFailed)
	note("FunctionApp:   after %.1f s its status says", time.Since(start).Seconds())
	quote(status.Failure.Reason + ": " + status.Failure.Describe())
	answers := run.Stop()
	note("Meanwhile %d of %d calls failed. The answers were %v.", len(answers.Failed()), len(answers), tally(answers))
	expect(answers.Bodies()["v2"] == len(answers), "the last good revision did not answer every call")
}

func releaseBadCanary() {
	heading("4. Give a fifth of the calls to a release that fails half of its own")
	run := load.Start(hello, load.Options{Clients: clients})
	kubectl(appManifest(failsHalf, "  canary: {weight: 20}\n"), apply...)
	status := waitForReason(v1alpha1.ReasonCanaryRejected)
	quote(status.Failure.Reason + ": " + status.Failure.Describe())
	served := run.Stop().From(status.Rejection.Revision)
	expect(len(served) > 0, "the canary was rejected before it got a call")
	note("It was rolled back after %d calls in %.1f s, with no metrics server.",
		len(served), served[len(served)-1].Start.Sub(served[0].Start).Seconds())

	after := load.Start(hello, load.Options{Clients: clients, Calls: 4 * clients}).Wait()
	note("The next %d answers were %v.", len(after), tally(after))
	expect(after.Bodies()["v2"] == len(after), "the canary still gets calls")
}

// Command demo deploys a web app, and has a bad release of it stopped and named. It then shows
// two problems of plain Fission, and the operator removing them. Run it with make demo.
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

	deployShop()
	releaseBadShop()
	heading("3. Update a function while %d clients call it without pause", clients)
	plain := plainfission.Function{Namespace: namespace, Name: "plain", File: "main.js", Image: deploy()}
	updatePlain(plain)
	updateApp()
	heading("4. Push broken code")
	breakPlain(plain)
	breakApp()

	heading("The apps are still running")
	fmt.Printf("  source .cluster/env\n  kubectl fnapp status shop -n %s\n  curl %s\n  make cluster-down\n", namespace, itemRequest(4).URL)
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
	kubectl(appManifest(slowCode("v1")), apply...)
	return waitForReason("hello", v1alpha1.ReasonDeployed).Instances[0].Image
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
		kubectl(appManifest(slowCode("v2")), apply...)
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
	refusal, err := tryKubectl(appManifest(syntaxError), apply...)
	expect(err != nil, "the syntax error was not refused")
	note("FunctionApp:   the apply is refused.")
	quote(refusal)

	progress("Applying a bad import, which only running the code can find")
	start := time.Now()
	kubectl(appManifest(badImport), apply...)
	status := waitForReason("hello", v1alpha1.ReasonLoadFailed)
	note("FunctionApp:   after %.1f s its status says", time.Since(start).Seconds())
	quote(status.Failure.Reason + ": " + status.Failure.Describe())
	answers := run.Stop()
	note("Meanwhile %d of %d calls failed. The answers were %v.", len(answers.Failed()), len(answers), tally(answers))
	expect(answers.Bodies()["v2"] == len(answers), "the last good revision did not answer every call")
}

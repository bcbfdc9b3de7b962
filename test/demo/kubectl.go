package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/plainfission"
)

func appManifest(code string) string {
	return `apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata: {name: hello}
spec:
  language: nodejs
  code:
    inline: |
` + indent(code, "      ")
}

func tryKubectl(input string, args ...string) (string, error) {
	command := exec.Command("kubectl", append(args, "--namespace="+namespace)...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	return string(output), err
}

func kubectl(input string, args ...string) string {
	output, err := tryKubectl(input, args...)
	expect(err == nil, "kubectl %s: %v\n%s", strings.Join(args, " "), err, output)
	return output
}

func applyPlain(function plainfission.Function) {
	objects, err := function.Objects()
	expect(err == nil, "%v", err)
	list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
	expect(err == nil, "%v", err)
	kubectl(string(list), "apply", "--filename=-")
}

// waitForReason returns an app's status once its present generation has that reason on Ready.
func waitForReason(name, reason string) v1alpha1.FunctionAppStatus {
	var app v1alpha1.FunctionApp
	until("the app's reason is "+reason, func() bool {
		app = v1alpha1.FunctionApp{}
		err := json.Unmarshal([]byte(kubectl("", "get", "functionapp", name, "--output=json")), &app)
		expect(err == nil, "reading the app: %v", err)
		ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady)
		return ready != nil && ready.Reason == reason && app.Status.ObservedGeneration == app.Generation
	})
	return app.Status
}

func until(what string, happened func() bool) {
	deadline := time.Now().Add(2 * time.Minute)
	for !happened() {
		expect(time.Now().Before(deadline), "gave up waiting until %s. Look into it with: kubectl get functionapps,pods -o wide -n %s", what, namespace)
		time.Sleep(200 * time.Millisecond)
	}
}

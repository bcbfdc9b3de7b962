package harness

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
)

// DescribeOnFailure prints the state of a namespace if the spec fails. NewNamespace does this already.
func DescribeOnFailure(namespace string) {
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			describe(namespace)
		}
	})
}

func describe(namespace string) {
	var apps v1alpha1.FunctionAppList
	if err := K8s.List(Ctx, &apps, client.InNamespace(namespace)); err != nil {
		section("apps", err.Error())
	}
	for _, app := range apps.Items {
		section("status of "+app.Name, statusText(&app))
	}
	for _, command := range [][]string{
		{"get", "functionrevisions,functions.fission.io,httptriggers.fission.io,deployments,pods"},
		{"events"},
		{"logs", "--selector=" + v1alpha1.AppLabel, "--all-containers", "--prefix", "--tail=10"},
	} {
		output, _ := TryKubectl("", append(command, "--namespace="+namespace)...) // The output holds any error.
		section(command[0]+" in "+namespace, output)
	}
	section("the operator's log", linesWith(namespace, OperatorLog()))
	fissionLog, _ := TryKubectl("", "logs", "--namespace=fission", "--selector=svc in (router, executor)", "--prefix", "--tail=-1")
	section("errors of Fission's routers and executor", linesWith(`"level":"error"`, linesWith(namespace, fissionLog)))
}

func linesWith(part, text string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.Contains(line, part) }), "\n")
}

func statusText(app *v1alpha1.FunctionApp) string {
	text, err := yaml.Marshal(app.Status)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func section(title, text string) {
	const mostLines = 120
	lines := strings.Split(strings.TrimSpace(text), "\n")
	GinkgoWriter.Printf("--- %s\n", title)
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		GinkgoWriter.Printf("%.500s\n", line)
	}
}

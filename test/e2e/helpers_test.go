package e2e

import (
	"fmt"
	"strings"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// gentlePause keeps a few clients calling all the time without taking the other specs' CPU.
const gentlePause = 50 * time.Millisecond

// startEarly marks long specs. If one of them started last, the other processes would wait for it with nothing to do.
const startEarly = SpecPriority(1)

// writtenByOperator lists the kinds that the operator makes for an app.
func writtenByOperator() []client.ObjectList {
	return []client.ObjectList{
		&v1alpha1.FunctionRevisionList{}, &fissionv1.EnvironmentList{}, &fissionv1.PackageList{},
		&fissionv1.FunctionList{}, &fissionv1.HTTPTriggerList{}, &corev1.SecretList{}, &corev1.ConfigMapList{},
	}
}

// everythingIn names all that an app can cause to exist in the namespace, labelled or not.
func everythingIn(namespace string) []string {
	GinkgoHelper()
	kinds := append(writtenByOperator(), &v1alpha1.FunctionAppList{}, &appsv1.DeploymentList{}, &appsv1.ReplicaSetList{},
		&corev1.PodList{}, &corev1.ServiceList{}, &autoscalingv2.HorizontalPodAutoscalerList{})
	var names []string
	for _, object := range Objects(kinds, client.InNamespace(namespace)) {
		names = append(names, fmt.Sprintf("%T %s", object, object.GetName()))
	}
	return names
}

func routerPods() []corev1.Pod {
	return List(&corev1.PodList{}, client.InNamespace(FissionNamespace), client.MatchingLabelsSelector{Selector: fission.RouterPods()}).Items
}

// waitOnlyStableRemains waits until every other Function has gone and its pods have stopped.
func waitOnlyStableRemains(app App) {
	GinkgoHelper()
	stable := app.Status().Stable.FunctionName
	Eventually(app.Functions).Should(ConsistOf(HaveField("Name", stable)))
	Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, app.Owned()...).Items }).
		Should(HaveEach(HaveField("Labels", HaveKeyWithValue(v1alpha1.InstanceLabel, stable))))
}

// sleeper is code that logs each POST, then sleeps for the seconds in its body before it answers with the text.
func sleeper(language, text string) Option {
	if language == "python" {
		return Python(fmt.Sprintf(`import time
from flask import request

def main():
    if request.method == "POST":
        print("sleeping", flush=True)
        time.sleep(float(request.get_data()))
    return %q
`, text))
	}
	return Node(fmt.Sprintf(`module.exports = async ({ request }) => {
  if (request.method === "POST") {
    console.log("sleeping");
    await new Promise((resolve) => setTimeout(resolve, request.body * 1000));
  }
  return { status: 200, body: %q };
};`, text))
}

// beginLongCall returns once a sleeper is working on the call.
func beginLongCall(app App, length time.Duration) *load.Run {
	GinkgoHelper()
	call := load.Start(load.Request{URL: app.URL(), Body: fmt.Sprint(length.Seconds())}, load.Options{Calls: 1})
	Eventually(func() bool {
		return strings.Contains(Kubectl("logs", "--namespace="+app.Namespace, "--selector="+v1alpha1.AppLabel+"="+app.Name,
			"--all-containers", "--tail=-1"), "sleeping")
	}).Should(BeTrue(), "the call should reach the handler")
	return call
}

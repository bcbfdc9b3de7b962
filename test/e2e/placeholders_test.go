package e2e

import (
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// For a few seconds these apps do hold all of the executor's workers, so nothing else may run.
var _ = It("More apps than Fission has workers wait for a node with their pods pending, hold up no other, and start when it comes",
	Label("blocked", "extended"), Serial, func() {
		const waiting = 11
		namespace := NewNamespace("autoscaler")
		gate := "example.com/" + namespace
		var apps []App
		for i := range waiting {
			apps = append(apps, NewApp(namespace, fmt.Sprint("app", i), PythonSaying("hi", 0), Settings("pod: {nodeSelector: {"+gate+": open}}")))
		}
		pending := func() (names []string) {
			for _, pod := range List(&corev1.PodList{}, client.InNamespace(namespace), client.HasLabels{v1alpha1.PlaceholderLabel}).Items {
				Expect(pod.Status.Phase).To(Equal(corev1.PodPending))
				names = append(names, pod.Name)
			}
			return names
		}
		functions := func() []fissionv1.Function {
			return List(&fissionv1.FunctionList{}, client.InNamespace(namespace)).Items
		}
		Eventually(pending).Should(HaveLen(waiting))
		Eventually(functions).Should(BeEmpty())
		first := pending()

		Expect(Deploy(NewNamespace("other"), "hello", PythonSaying("hi", 0)).Call()).To(Say("hi"))
		Consistently(functions).Within(70 * time.Second).WithPolling(time.Second).Should(BeEmpty())
		Expect(pending()).To(Equal(first))

		DeferCleanup(func() { Kubectl("label", "nodes", "--all", gate+"-") })
		Kubectl("label", "nodes", "--all", gate+"=open")
		for _, app := range apps {
			expectRecovery(app)
		}
	})

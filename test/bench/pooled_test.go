package bench

import (
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = DescribeTable("Updating a Pooled app", Label("pooled-update"),
	func(function hello) {
		const rounds = 9
		app := Deploy(NewNamespace("pooled"), "updated", Pooled(""), function.saying("first"))
		var updates figures.Samples
		for round := range rounds {
			waitForWarmPods(app.Namespace)
			text := fmt.Sprint("v", round)
			updates = append(updates, timed(func() {
				app.Edit(function.saying(text))
				Eventually(app.Call).WithPolling(10 * time.Millisecond).Should(Say(text))
			}))
		}
		figures.RecordUnder("Apply to the new answer, "+function.name, updates, time.Second)
	},
	hellos[:2],
)

var _ = DescribeTable("A cold start, beside plain poolmgr", Label("cold-start", "guard"),
	func(function hello) {
		const rounds = 11
		app := Deploy(NewNamespace("cold"), "app", Pooled(""), function.saying("hi"))
		plainURL := function.deployBeside(app, "plain")

		coldStart := func(url string) time.Duration {
			removeTakenPods(app.Namespace)
			waitForWarmPods(app.Namespace)
			answer := Call(load.Request{URL: url})
			Expect(answer).To(Say("hi"))
			return answer.Took
		}
		coldStart(plainURL) // Fission does more for a function's very first pod, which the app has had.
		var plain, guarded figures.Samples
		for range rounds {
			inRandomOrder(
				func() { plain = append(plain, coldStart(plainURL)) },
				func() { guarded = append(guarded, coldStart(app.URL())) },
			)
		}
		if function.language == "go" {
			// The app starts a whole program where plain Fission opens a plugin, so this has no target.
			figures.Report("Cold start, Go", fmt.Sprintf("%v; plain poolmgr takes %v", guarded, plain))
			return
		}
		figures.RecordRatio("Cold start, "+function.name, guarded, 1.25, "plain poolmgr", plain)
	},
	hellos,
)

// removeTakenPods returns once no function of the namespace has a pod.
func removeTakenPods(namespace string) {
	GinkgoHelper()
	taken := client.HasLabels{fissionv1.FUNCTION_NAME}
	for _, pod := range List(&corev1.PodList{}, client.InNamespace(namespace), taken).Items {
		Expect(client.IgnoreNotFound(K8s.Delete(Ctx, &pod, client.GracePeriodSeconds(1)))).To(Succeed())
		WaitGone(&pod)
	}
}

// waitForWarmPods returns once the namespace's pools are full again, and the executor has heard so.
func waitForWarmPods(namespace string) {
	GinkgoHelper()
	Eventually(func() (missing int32) {
		pools := client.MatchingLabels{fissionv1.EXECUTOR_TYPE: string(fissionv1.ExecutorTypePoolmgr)}
		for _, pool := range List(&appsv1.DeploymentList{}, client.InNamespace(namespace), pools).Items {
			missing += *pool.Spec.Replicas
		}
		for _, pod := range List(&corev1.PodList{}, client.InNamespace(namespace)).Items {
			if fission.Warm(&pod) && fission.PodReady(&pod) {
				missing--
			}
		}
		return missing
	}).Should(BeZero())
	time.Sleep(200 * time.Millisecond)
}

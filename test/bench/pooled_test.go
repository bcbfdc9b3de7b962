package bench

import (
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/quota"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/plainfission"
)

var _ = DescribeTable("Pooled apps, beside plain poolmgr", Label("pooled"),
	func(language, file string, inline func(string) Option, saying string) {
		const rounds = 9
		namespace := NewNamespace("pooled")
		code := func(text string) string { return fmt.Sprintf(saying, text) }
		app := Deploy(namespace, "updated", Pooled(""), inline(code("first")))

		var updates figures.Samples
		for round := range rounds {
			waitForWarmPods(namespace, 1)
			text := fmt.Sprint("v", round)
			updates = append(updates, timed(func() {
				app.Edit(inline(code(text)))
				Eventually(app.Call).WithPolling(10 * time.Millisecond).Should(Say(text))
			}))
		}
		figures.RecordUnder("Pooled update, apply to the new answer, "+language, updates, time.Second)

		var urls [2][]string
		for round := range rounds {
			function := plainfission.Function{
				Namespace: namespace, Name: fmt.Sprint("plain-", round), Pool: "plain", Image: app.Status().Instances[0].Image, File: file, Code: code("hi"),
			}
			objects, err := function.Objects()
			Expect(err).NotTo(HaveOccurred())
			objects[0].(*fissionv1.Environment).Spec.Resources = quota.Resources(nil, nil) // A CPU limit slows a start.
			for _, object := range objects[min(round, 1):] {
				Create(object)
			}
			// Otherwise Fission writes this during the function's first call, which would flatter the app.
			Eventually(func(g Gomega) {
				g.Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(objects[2]), objects[2])).To(Succeed())
				fission.Settle(objects[2].(*fissionv1.Function))
				g.Expect(K8s.Status().Update(Ctx, objects[2])).To(Succeed())
			}).Should(Succeed())
			urls[0] = append(urls[0], RouterURL+function.Path())
			urls[1] = append(urls[1], Deploy(namespace, fmt.Sprint("app-", round), Pooled("10s"), inline(code("hi"))).URL())
		}
		Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		Eventually(func() []corev1.Pod {
			return List(&corev1.PodList{}, client.InNamespace(namespace), client.HasLabels{fissionv1.SERVED_LABEL}).Items
		}).Should(BeEmpty())

		var cold [2]figures.Samples
		for round := range rounds {
			for kind := range urls {
				waitForWarmPods(namespace, 2)
				cold[kind] = append(cold[kind], timed(func() { Expect(Call(load.Request{URL: urls[kind][round]})).To(Say("hi")) }))
			}
		}
		figures.RecordRatio("Pooled cold start, "+language, cold[1], 1.25, "plain poolmgr", cold[0])
	},
	Entry("Python", "Python", "main.py", Python, `def main(): return %q`),
	Entry("Node.js", "Node.js", "main.js", Node, `module.exports = async (context) => ({ status: 200, body: %q });`),
)

// waitForWarmPods returns once the namespace's pools are full again, and the executor has heard so.
func waitForWarmPods(namespace string, count int) {
	GinkgoHelper()
	Eventually(func() (warm int) {
		for _, pod := range List(&corev1.PodList{}, client.InNamespace(namespace)).Items {
			if fission.Warm(&pod) && fission.PodReady(&pod) {
				warm++
			}
		}
		return warm
	}).Should(Equal(count))
	time.Sleep(200 * time.Millisecond)
}

package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Updating an app", Label("update"), startEarly, func() {
	DescribeTable("loses no call in five changes under 30 clients, and serves only new code once Ready",
		func(saying func(string, time.Duration) Option, delay time.Duration) {
			const historyLimit = 2
			app := Deploy(NewNamespace("update"), "hello", saying("v0", delay), func(spec *v1alpha1.FunctionAppSpec) {
				spec.RevisionHistoryLimit = new(int32(historyLimit))
			})
			traffic := app.StartTraffic(30, 0)

			for change := 1; change <= 5; change++ {
				outgoing, incoming := fmt.Sprint("v", change-1), fmt.Sprint("v", change)
				editedAt := time.Now()
				stable := app.Edit(saying(incoming, delay)).WaitReady().Stable

				Expect(traffic.Next(60)).To(HaveEach(And(Say(incoming), HaveField("Revision()", stable.Revision))))
				Expect(traffic.Answers().Since(editedAt)).To(HaveEach(Or(Say(outgoing), Say(incoming))))
			}

			waitOnlyStableRemains(app)
			traffic.ExpectNoLoss()
			Eventually(func() []v1alpha1.FunctionRevision {
				return List(&v1alpha1.FunctionRevisionList{}, app.Owned()...).Items
			}).Should(HaveLen(1 + historyLimit))
		},
		// Python's runtime has one thread, so 30 clients wait about as long in both.
		Entry("Python", PythonSaying, 15*time.Millisecond),
		Entry("Node.js", Label("extended"), NodeSaying, 500*time.Millisecond),
	)

	DescribeTable("finishes a call that runs for most of its timeout on the old code",
		func(language string) {
			app := Deploy(NewNamespace("drain"), "slow", sleeper(language, "old"), Timeout("55s"))
			// The call is longer than an old revision stays warm, so only the drain can save it.
			call := beginLongCall(app, 50*time.Second)

			app.Edit(sleeper(language, "new")).WaitReady()

			Expect(app.Call()).To(Say("new"))
			Expect(call.Answers()).To(BeEmpty(), "the long call should still be running")
			Expect(call.Wait()).To(ConsistOf(Say("old")))
			Eventually(app.Functions).Should(HaveLen(1))
		},
		Entry("Python", "python"),
		Entry("Node.js", Label("extended"), "nodejs"),
	)

	It("rolls out an edit of its ConfigMap, and removes the idle old revision without waiting out the timeout", func() {
		namespace := NewNamespace("configmap")
		source := &corev1.ConfigMap{ObjectMeta: Named(namespace, "source"), Data: map[string]string{
			"main.py":     "from greeting import TEXT\n\ndef main():\n    return TEXT\n",
			"greeting.py": `TEXT = "before"`,
		}}
		Create(source)
		app := Deploy(namespace, "hello", FromConfigMap("python", source.Name), Timeout("5m"))
		before := app.Get()
		Expect(app.Call()).To(Say("before"))

		Update(source, func() { source.Data["greeting.py"] = `TEXT = "after"` })

		app.WaitFor(And(HaveField("SourceDigest", Not(Equal(before.Status.SourceDigest))), HaveReason(v1alpha1.ReasonDeployed)))
		Expect(app.Sample(40)).To(HaveEach(Say("after")))
		Expect(app.Get().Generation).To(Equal(before.Generation))
		waitOnlyStableRemains(app)
		scheduled := List(&corev1.EventList{}, client.InNamespace(namespace), client.MatchingFields{"reason": "Scheduled"})
		Expect(scheduled.Items).To(HaveLen(2), "no pod should be started in place of the one that was removed")
	})

	DescribeTable("rolls out a manifest whose code alone changed, and writes nothing for the same one again",
		func(applyFlags ...string) {
			app := App{Namespace: NewNamespace("apply"), Name: "hello"}
			apply := func(text string) {
				output, err := TryKubectl(manifestSaying(app, text), append([]string{"apply", "--filename=-"}, applyFlags...)...)
				Expect(err).NotTo(HaveOccurred(), output)
			}
			apply("A")
			app.WaitReady()
			versions := settledVersions(app.Namespace)

			apply("A")
			Consistently(resourceVersions, 3*time.Second).WithArguments(app.Namespace).Should(Equal(versions))

			apply("B")
			app.WaitReady()
			answers := app.Sample(40)
			Expect(answers).To(HaveEach(Say("B")))
			Expect(answers[0].Header.Get(guard.VersionHeader)).To(Equal("1.0.0"))
		},
		Entry("with client-side apply"),
		Entry("with server-side apply", "--server-side"),
	)
})

func manifestSaying(app App, text string) string {
	return fmt.Sprintf(`apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata: {name: %s, namespace: %s}
spec:
  language: Python
  version: 1.0.0
  code:
    inline: 'def main(): return %q'
`, app.Name, app.Namespace, text)
}

func resourceVersions(namespace string) map[string]string {
	GinkgoHelper()
	versions := map[string]string{}
	for _, object := range Objects(append(writtenByOperator(), &v1alpha1.FunctionAppList{}), client.InNamespace(namespace)) {
		versions[fmt.Sprintf("%T %s", object, object.GetName())] = object.GetResourceVersion()
	}
	return versions
}

// settledVersions waits out the status writes that Fission makes just after a deploy.
func settledVersions(namespace string) map[string]string {
	GinkgoHelper()
	var versions map[string]string
	Eventually(func(g Gomega) {
		versions = resourceVersions(namespace)
		g.Consistently(resourceVersions, 3*time.Second).WithArguments(namespace).Should(Equal(versions))
	}).Should(Succeed())
	return versions
}

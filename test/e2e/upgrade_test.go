package e2e

import (
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("What an app runs on", Label("upgrade"), func() {
	It("changes with its language, and no call is lost", func() {
		app := Deploy(NewNamespace("language"), "hello", PythonSaying("python", 0))
		traffic := app.StartTraffic(2, gentlePause)

		app.Edit(NodeSaying("node", 0)).WaitReady()

		Expect(traffic.Next(10)).To(HaveEach(Say("node")))
		traffic.ExpectNoLoss()
		function, code := &fissionv1.Function{}, &fissionv1.Package{}
		Expect(K8s.Get(Ctx, client.ObjectKey{Namespace: app.Namespace, Name: app.Status().Stable.FunctionName}, function)).To(Succeed())
		Expect(K8s.Get(Ctx, client.ObjectKey{Namespace: app.Namespace, Name: function.Spec.Package.PackageRef.Name}, code)).To(Succeed())
		Expect(code.Spec.Environment).To(Equal(function.Spec.Environment))
	})

	DescribeTable("follows a new image, a few apps at a time and under load, and never a broken one", Serial, func(count, pace int) {
		namespace := NewNamespace("upgrade")
		if !imagesAreLocal(Deploy(namespace, "app-0", PythonSaying("hi", 0))) {
			Skip("needs the local cluster's images")
		}
		apps := []App{{Namespace: namespace, Name: "app-0"}}
		for i := 1; i < count; i++ {
			apps = append(apps, NewApp(namespace, fmt.Sprint("app-", i), []Option{PythonSaying("hi", 0), NodeSaying("hi", 0)}[i%2]))
		}
		var before []*v1alpha1.Release
		var traffic []Traffic
		for _, app := range apps {
			before = append(before, app.WaitReady().Stable)
			traffic = append(traffic, app.StartTraffic(1, 5*gentlePause))
		}

		By("setting an image that never serves for Python, and one that does not exist for Node.js")
		editAll(apps, progressDeadline("5s"))
		SetOperatorFlags("--warm-period=0", fmt.Sprint("--upgrade-concurrency=", count),
			"--runtime-image=python=localhost/silent-env:local", "--runtime-image=nodejs=localhost/missing:local")
		for i, app := range apps {
			Expect(app.WaitFor(HaveField("Stable.Setback", Not(BeNil())))).To(And(
				HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionFalse),
				HaveField("Stable.FunctionName", before[i].FunctionName)))
		}

		By("setting good ones")
		editAll(apps, progressDeadline(""))
		SetOperatorFlags(fmt.Sprint("--upgrade-concurrency=", pace),
			"--runtime-image=python=localhost/python-env:next", "--runtime-image=nodejs=localhost/node-env:next")
		upgraded := And(HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionTrue),
			HaveField("Instances", ContainElement(nextImage(v1alpha1.InstanceServing))))
		upgrading := HaveField("Instances", ContainElement(nextImage(v1alpha1.InstanceStarting)))
		Eventually(func() []string {
			listed := List(&v1alpha1.FunctionAppList{}, client.InNamespace(namespace)).Items
			Expect(len(appsWhose(upgrading, listed))).To(BeNumerically("<=", pace))
			return appsWhose(upgraded, listed)
		}).WithTimeout(time.Duration(count/pace) * WaitTimeout).WithPolling(500 * time.Millisecond).Should(HaveLen(count))

		By("waiting for the old pods to go")
		Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, client.InNamespace(namespace)).Items }).
			WithPolling(time.Second).
			Should(HaveEach(HaveField("Spec.Containers", ContainElement(HaveField("Image", HaveSuffix(":next"))))))
		for i, app := range apps {
			traffic[i].ExpectNoLoss()
			Expect(app.Status().Stable.Revision).To(Equal(before[i].Revision))
		}
		// The apps go first, or the restored operator would move them all back to the old images.
		Expect(K8s.DeleteAllOf(Ctx, &v1alpha1.FunctionApp{}, client.InNamespace(namespace))).To(Succeed())
	},
		Entry("4 apps, 2 at a time", 4, 2),
		Entry("20 apps, 5 at a time", Label("extended"), 20, 5),
	)
})

func imagesAreLocal(app App) bool {
	return app.Status().Instances[0].Image == "localhost/python-env:local"
}

func nextImage(state v1alpha1.InstanceState) OmegaMatcher {
	return And(HaveField("State", state), HaveField("Image", HaveSuffix(":next")))
}

func appsWhose(status OmegaMatcher, apps []v1alpha1.FunctionApp) (names []string) {
	for _, app := range apps {
		if matches, _ := status.Match(app.Status); matches {
			names = append(names, app.Name)
		}
	}
	return names
}

func progressDeadline(limit v1alpha1.Duration) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.ProgressDeadline = limit }
}

func editAll(apps []App, option Option) {
	GinkgoHelper()
	for _, app := range apps {
		app.Edit(option)
	}
}

package e2e

import (
	"strings"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/contract"
	. "functionapp.dev/operator/test/harness"
)

// deployArchive returns an app that runs a tar.gz of 2 MiB whose host has stopped, and what it answers.
func deployArchive() (App, string) {
	GinkgoHelper()
	app := Deploy(NewNamespace("archive"), "shop", PythonSaying("inline", 0))
	host := NewArchiveHost(app)
	files, answer := LargePythonApp(2 << 20)
	app.Edit(host.Publish("shop.tar.gz", archives.TarGz(files...))).WaitReady()
	host.Stop()
	return app, answer
}

// expectNewPods replaces the app's pods, and waits until one of the new ones answers.
func expectNewPods(app App, answer string) {
	GinkgoHelper()
	Kubectl("delete", "pods", "--namespace="+app.Namespace, "--selector="+v1alpha1.AppLabel+"="+app.Name, "--grace-period=1")
	Eventually(app.Call).Should(Say(answer))
}

var _ = Describe("Code from an archive", Label("archives"), func() {
	It("is refused with the cause if it is bad, rolls out if it is good, and then needs its host no more", func() {
		app := Deploy(NewNamespace("archive"), "shop", PythonSaying("inline", 0))
		host := NewArchiveHost(app)
		files, answer := LargePythonApp(2 << 20)
		good := host.Publish("shop.zip", archives.Zip(files...))
		traffic := app.StartTraffic(2, gentlePause)
		refusal := func(options ...Option) string {
			GinkgoHelper()
			return ReadyMessage(app.Edit(options...).WaitReason(v1alpha1.ReasonInvalidSource))
		}

		Expect(refusal(good, func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Archive.SHA256 = archives.Sum(nil) })).
			To(ContainSubstring("but code.archive.sha256 is " + archives.Sum(nil)))
		Expect(refusal(good, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code.Archive.URL = strings.Replace(spec.Code.Archive.URL, ".svc:", ".svc.cluster.local:", 1)
		})).To(ContainSubstring("a host that is not allowed"))
		Expect(refusal(host.Publish("escape.zip", archives.Zip(archives.File{Name: "../main.py"})))).
			To(ContainSubstring(`"../main.py" leaves the package`))
		Expect(refusal(host.Publish("bomb.tar.gz", archives.TarGz(archives.File{Name: "zeros", Zeros: archive.MaxUnpackedBytes + 1})))).
			To(ContainSubstring("unpacks to more than the limit of 512 MiB"))

		app.Edit(good).WaitReady()
		Expect(app.Call()).To(Say(answer))
		host.Stop()
		app.Edit(Timeout("30s")).WaitReady()
		Expect(app.Call()).To(Say(answer))
		traffic.ExpectNoLoss()
	})

	It("moves to new pods if Fission loses its package, and is deleted after the app", Label("extended"), func() {
		app, answer := deployArchive()
		storage := contract.Cluster{Client: K8s, Inside: InsideFission()}.Storage()
		deployment := func() fissionv1.Archive {
			pkg := &fissionv1.Package{}
			pkg.Namespace, pkg.Name = app.Namespace, app.Status().Stable.FunctionName
			Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(pkg), pkg)).To(Succeed())
			return pkg.Spec.Deployment
		}
		lost := deployment()
		traffic := app.StartTraffic(2, gentlePause)
		Expect(storage.Delete(Ctx, app.Namespace, lost)).To(Succeed())
		Eventually(deployment).WithPolling(time.Second).ShouldNot(Equal(lost))
		traffic.Next(100)
		traffic.ExpectNoLoss()
		expectNewPods(app, answer)

		Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		Eventually(storage.List, 3*WaitTimeout, 5*time.Second).WithArguments(Ctx).
			ShouldNot(ContainElement(HaveField("URL", ContainSubstring(app.Namespace))))
	})
})

package e2e

import (
	"cmp"
	"os"
	"slices"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/soak"
)

var _ = It("Apps that change at random lose no call and leave nothing behind, whatever shuts down", Label("soak", "extended"), Serial, func() {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("FUNCTIONAPP_SOAK_FOR"), "0"))
	Expect(err).NotTo(HaveOccurred(), "SOAK_FOR must be like 20m")
	// An API server that has just restarted can end a namespace's deletion before its custom resources are gone.
	Eventually(func() []corev1.Namespace { return List(&corev1.NamespaceList{}).Items }).WithTimeout(5 * time.Minute).WithPolling(time.Second).
		Should(HaveEach(HaveField("DeletionTimestamp", BeNil())))
	namespace := NewNamespace("soak")

	apps := soak.Run(namespace, GinkgoRandomSeed(), length)

	By("looking for leftovers, before the apps take them along")
	for _, app := range apps {
		// The short form does not wait for the warm period to end.
		if length > 0 {
			app.WaitFor(HaveField("Instances", HaveEach(HaveField("State", v1alpha1.InstanceServing))))
		}
		Eventually(expectNoLeftovers).WithArguments(app).Should(Succeed())
	}

	By("deleting the apps")
	Expect(K8s.DeleteAllOf(Ctx, &v1alpha1.FunctionApp{}, client.InNamespace(namespace))).To(Succeed())
	Eventually(everythingIn).WithArguments(namespace).WithPolling(time.Second).
		Should(ConsistOf("*v1.Secret fission-internal-auth-keys", "*v1.ConfigMap kube-root-ca.crt"))
})

var _ = ReportAfterSuite("the figures", figures.Publish)

// expectNoLeftovers expects one route, a bounded history, and nothing of an instance that status does not list.
func expectNoLeftovers(g Gomega, app App) {
	instances := app.Status().Instances
	g.Expect(List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items).To(HaveLen(1))
	// Beside the history, the live revisions stay, and the one that the spec names.
	g.Expect(len(List(&v1alpha1.FunctionRevisionList{}, app.Owned()...).Items)).To(BeNumerically("<=", soak.HistoryLimit+len(instances)+1))

	var strays []string
	for _, object := range Objects([]client.ObjectList{
		&fissionv1.EnvironmentList{}, &fissionv1.PackageList{}, &fissionv1.FunctionList{},
		&appsv1.DeploymentList{}, &corev1.PodList{}, &corev1.ServiceList{}, &autoscalingv2.HorizontalPodAutoscalerList{},
	}, app.Owned()...) {
		if !slices.ContainsFunc(instances, func(i v1alpha1.Instance) bool { return i.Name == object.GetLabels()[v1alpha1.InstanceLabel] }) {
			strays = append(strays, object.GetName())
		}
	}
	g.Expect(strays).To(BeEmpty(), "of %s", app.Name)
}

package e2e

import (
	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// inVelerosOrder lists a namespace's kinds as Velero restores them: its high-priority kinds first, and the rest by name.
func inVelerosOrder() []client.ObjectList {
	return []client.ObjectList{
		&corev1.SecretList{}, &corev1.PodList{}, &appsv1.ReplicaSetList{}, &corev1.ServiceList{}, &appsv1.DeploymentList{},
		&fissionv1.EnvironmentList{}, &v1alpha1.FunctionAppList{}, &v1alpha1.FunctionRevisionList{}, &fissionv1.FunctionList{},
		&autoscalingv2.HorizontalPodAutoscalerList{}, &fissionv1.HTTPTriggerList{}, &fissionv1.PackageList{},
	}
}

// restore creates an object without what a backup tool drops. The API server drops its status.
func restore(object client.Object) {
	GinkgoHelper()
	object.SetUID("")
	object.SetResourceVersion("")
	object.SetOwnerReferences(nil)
	object.SetManagedFields(nil)
	switch object := object.(type) {
	case *corev1.Service:
		object.Spec.ClusterIP, object.Spec.ClusterIPs = "", nil
	case *corev1.Pod:
		object.Spec.NodeName = ""
	}
	// A pod can come before its ServiceAccount.
	Eventually(func() error { return client.IgnoreAlreadyExists(K8s.Create(Ctx, object)) }).Should(Succeed())
}

var _ = DescribeTable("A restore from backup brings back what served, keeps the verdict and orphans nothing", Label("restore"), startEarly,
	func(options ...Option) {
		app := Deploy(NewNamespace("restore"), "hello", append(options, PythonSaying("v1", 0))...)
		candidate := app.Edit(PythonSaying("v2", 0), CanaryWeight(10)).WaitReady().Candidate.Revision
		before := app.Ask(v1alpha1.RequestAbort, candidate).WaitReason(v1alpha1.ReasonAborted)
		saved := Objects(inVelerosOrder(), client.InNamespace(app.Namespace))

		By("losing the namespace")
		namespace := &corev1.Namespace{ObjectMeta: Named("", app.Namespace)}
		Expect(K8s.Delete(Ctx, namespace)).To(Succeed())
		WaitGone(namespace)
		Create(&corev1.Namespace{ObjectMeta: Named("", app.Namespace)})

		By("restoring it")
		old := map[string]bool{}
		for _, object := range saved {
			if environment, ok := object.(*fissionv1.Environment); ok {
				old[string(environment.UID)] = true
			}
			restore(object)
		}
		after := app.WaitReason(v1alpha1.ReasonAborted)
		Expect(after.Stable).To(And(HaveField("Revision", before.Stable.Revision), HaveField("FunctionName", before.Stable.FunctionName), HaveField("Build", BeNil())))
		Expect(app.Sample(50)).To(HaveEach(Say("v1")))
		waitOnlyStableRemains(app)
		Eventually(func() (left []string) {
			for _, object := range Objects(inVelerosOrder(), client.InNamespace(app.Namespace)) {
				if old[object.GetLabels()[fissionv1.ENVIRONMENT_UID]] {
					left = append(left, object.GetName())
				}
			}
			return left
		}).Should(BeEmpty(), "what Fission had made for the old objects")
	},
	Entry("for an app with pods of its own"),
	Entry("for a Pooled one", Label("extended"), Pooled("")),
	Entry("for one that is built", Label("extended"), buildCommand("date > built")),
)

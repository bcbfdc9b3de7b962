package contract

import (
	"net/http"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

func (s *suite) listForApp(app *v1alpha1.FunctionApp, list client.ObjectList) client.ObjectList {
	GinkgoHelper()
	Expect(s.Client.List(ctx, list, client.InNamespace(s.Namespace), client.MatchingLabels{v1alpha1.AppLabel: app.Name})).To(Succeed())
	return list
}

func (s *suite) patchSpec(app *v1alpha1.FunctionApp, change func(*v1alpha1.FunctionAppSpec)) {
	GinkgoHelper()
	before := app.DeepCopy()
	change(&app.Spec)
	Expect(s.Client.Patch(ctx, app, client.MergeFrom(before))).To(Succeed())
}

func (s *suite) executorSpecs() {
	It("the executor gives a Function a finalizer, a Deployment, and pods with its labels and a fetcher", func() {
		function := &fv1.Function{ObjectMeta: s.objectMeta(s.small.Status.Stable.FunctionName)}
		Expect(s.refresh(function)).To(Succeed())
		Expect(function.Finalizers).To(ConsistOf("fission.io/function-cleanup"))
		// Fission may also keep an empty pool for the Environment, as a Deployment with no replicas.
		Eventually(s.listForApp).WithArguments(s.small, &appsv1.DeploymentList{}).Should(HaveField("Items", ContainElement(And(
			HaveField("OwnerReferences", ConsistOf(HaveField("UID", function.UID))), HaveField("Status.ReadyReplicas", int32(1))))))
		Expect(s.listForApp(s.small, &corev1.PodList{})).To(HaveField("Items", ConsistOf(And(
			HaveField("Labels", And(
				HaveKeyWithValue(fv1.FUNCTION_UID, string(function.UID)), HaveKeyWithValue(fv1.EXECUTOR_TYPE, "newdeploy"),
				HaveKeyWithValue(v1alpha1.InstanceLabel, function.Name))),
			HaveField("Spec.Containers", ConsistOf(
				HaveField("Name", function.Name),
				And(HaveField("Name", "fetcher"), HaveField("Resources.Requests", HaveKeyWithValue(corev1.ResourceCPU, resource.MustParse("10m"))))))))))
	})

	It("code that fails to load is rejected with its place, and stable answers on", func() {
		if s.Fission != nil {
			s.Fission.Script(simulator.Match{Namespace: s.Namespace, Version: "broken"}, simulator.Behaviour{
				LoadError: &simulator.LoadError{Reason: v1alpha1.ReasonLoadFailed, File: "main.py", Line: 1, Message: "No module named 'nowhere'"},
			})
		}
		s.patchSpec(s.small, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Version, spec.Code.Inline = "broken", "import nowhere\n"+hello
		})
		s.waitForReason(s.small, v1alpha1.ReasonLoadFailed)
		Expect(s.small.Status.Failure).To(And(HaveField("File", "main.py"), HaveField("Line", int32(1)), HaveField("Message", ContainSubstring("nowhere"))))
		Expect(s.get(s.small.Status.Path)).To(answeredBy(s.small))
	})

	It("a deleted app leaves no route or workload, and its namespace goes with what is left in it", func() {
		path := s.small.Status.Path
		Expect(s.Client.Delete(ctx, s.small)).To(Succeed())
		Eventually(s.refresh).WithArguments(s.small).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(s.get(path).Status).To(Equal(http.StatusNotFound))
		for _, kind := range []client.ObjectList{&fv1.FunctionList{}, &appsv1.DeploymentList{}, &corev1.PodList{}} {
			Eventually(s.listForApp).WithArguments(s.small, kind).Should(HaveField("Items", BeEmpty()))
		}

		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
		Expect(s.Client.Delete(ctx, namespace)).To(Succeed())
		Eventually(s.refresh).WithArguments(namespace).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(s.get(s.large.Status.Path).Status).To(Equal(http.StatusNotFound))
	})
}

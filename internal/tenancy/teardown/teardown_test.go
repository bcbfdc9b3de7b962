package teardown_test

import (
	"errors"
	"testing"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

const fissionFinalizer = "fission.io/function-cleanup"

type fixture struct {
	*WithT
	t         *testing.T
	cluster   client.Client
	clock     *clocktesting.FakeClock
	remover   *teardown.Remover
	namespace *corev1.Namespace
	began     time.Time
}

func held(name string, finalizers ...string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "team", Name: name, Finalizers: finalizers}
}

func setUp(t *testing.T, objects ...client.Object) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, began: time.Now(), namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team"}}}
	scheme := runtime.NewScheme()
	f.Expect(errors.Join(clientgoscheme.AddToScheme(scheme), fissionv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	f.cluster, f.clock = fake.NewClientBuilder().WithScheme(scheme).WithObjects(append(objects, f.namespace)...).Build(), clocktesting.NewFakeClock(f.began)
	f.remover = &teardown.Remover{Client: f.cluster, Live: f.cluster, Clock: f.clock}
	return f
}

func (f *fixture) step() (string, error) {
	return f.remover.Continue(f.t.Context(), f.namespace, f.began)
}

func (f *fixture) untouched(object client.Object) bool {
	return f.cluster.Get(f.t.Context(), client.ObjectKeyFromObject(object), object) == nil && object.GetDeletionTimestamp() == nil
}

func (f *fixture) finalize(object client.Object) {
	f.Expect(f.untouched(object)).To(BeFalse())
	object.SetFinalizers(nil)
	f.Expect(f.cluster.Update(f.t.Context(), object)).To(Succeed())
}

func TestAppsGoFirstThenRoutesAndFunctionsThenTheNamespace(t *testing.T) {
	app := &v1alpha1.FunctionApp{ObjectMeta: held("shop", v1alpha1.DrainFinalizer)}
	trigger, function := &fissionv1.HTTPTrigger{ObjectMeta: held("plain")}, &fissionv1.Function{ObjectMeta: held("plain", fissionFinalizer)}
	elsewhere := &fissionv1.Function{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "plain"}}
	f := setUp(t, app, trigger, function, elsewhere)

	f.Expect(f.step()).To(Equal("FunctionApp shop"))
	f.Expect(f.untouched(trigger) && f.untouched(function)).To(BeTrue())
	f.finalize(app)
	f.Expect(f.step()).To(Equal("Function plain"))
	f.Expect(f.untouched(trigger)).To(BeFalse())
	f.Expect(f.untouched(f.namespace)).To(BeTrue())
	f.finalize(function)
	f.Expect(f.step()).To(BeEmpty())
	f.Expect(f.untouched(f.namespace)).To(BeFalse())
	f.Expect(f.untouched(elsewhere)).To(BeTrue())
}

func TestNeitherAHangingNorAReturningAppHoldsATeardownForEver(t *testing.T) {
	returning := &v1alpha1.FunctionApp{ObjectMeta: held("returning", v1alpha1.DrainFinalizer)}
	returning.CreationTimestamp = metav1.NewTime(time.Now().Add(time.Minute))
	f := setUp(t, returning, &v1alpha1.FunctionApp{ObjectMeta: held("hanging", "example.com/never")})

	f.Expect(f.step()).To(Equal("FunctionApp hanging"))
	f.clock.Step(time.Hour)
	f.Expect(f.step()).To(BeEmpty())
	f.Expect(f.untouched(f.namespace)).To(BeFalse())
}

func TestAnAppGetsItsTimeToDrainAfterAnOutage(t *testing.T) {
	f := setUp(t, &v1alpha1.FunctionApp{ObjectMeta: held("shop", v1alpha1.DrainFinalizer)})
	f.Expect(f.step()).To(Equal("FunctionApp shop"))

	f.clock.Step(5 * time.Minute)
	f.remover = &teardown.Remover{Client: f.cluster, Live: f.cluster, Clock: f.clock}
	f.Expect(f.step()).To(Equal("FunctionApp shop"))
	f.clock.Step(2 * time.Minute)
	f.Expect(f.step()).To(BeEmpty())
}

func TestANamespaceThatChangedSinceItWasJudgedIsNotDeleted(t *testing.T) {
	f := setUp(t)
	protected := f.namespace.DeepCopy()
	protected.Labels = map[string]string{v1alpha1.ProtectedLabel: "true"}
	f.Expect(f.cluster.Update(t.Context(), protected)).To(Succeed())

	_, err := f.step()
	f.Expect(err).To(MatchError(apierrors.IsConflict, "IsConflict"))
	f.Expect(f.untouched(protected)).To(BeTrue())
}

func TestAStuckNamespaceIsExplainedAndLosesOnlyFissionsFinalizer(t *testing.T) {
	function := &fissionv1.Function{ObjectMeta: held("plain", fissionFinalizer, "example.com/backup")}
	f := setUp(t, function)
	f.namespace.DeletionTimestamp = &metav1.Time{Time: f.began}
	f.namespace.Status.Conditions = []corev1.NamespaceCondition{
		{Status: corev1.ConditionFalse, Message: "All resources successfully discovered"},
		{Status: corev1.ConditionTrue, Message: "Some content has finalizers remaining: example.com/backup"},
	}
	f.Expect(f.remover.RemoveStuckFinalizers(t.Context(), f.namespace)).To(Succeed())
	f.Expect(teardown.Blockers(f.namespace, f.remover.Clock.Now())).To(BeEmpty())

	f.clock.Step(teardown.StuckAfter)
	f.Expect(f.remover.RemoveStuckFinalizers(t.Context(), f.namespace)).To(Succeed())
	f.Expect(teardown.Blockers(f.namespace, f.remover.Clock.Now())).To(Equal("Some content has finalizers remaining: example.com/backup"))
	f.Expect(f.untouched(function)).To(BeTrue())
	f.Expect(function.Finalizers).To(ConsistOf("example.com/backup"))
}

func TestReservedFollowsWhereFissionAndTheOperatorAreInstalled(t *testing.T) {
	executor := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "serverless", Name: "executor", Labels: map[string]string{"svc": "executor"}}}
	executor.Spec.Template.Spec.Containers = []corev1.Container{{Env: []corev1.EnvVar{
		{Name: "FISSION_BUILDER_NAMESPACE", Value: "builds"}, {Name: "FISSION_RESOURCE_NAMESPACES", Value: "a, b,serverless"},
	}}}
	operator := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{
		Namespace: "operators", Name: "operator", Labels: map[string]string{"app.kubernetes.io/name": "functionapp-operator"},
	}}
	f := setUp(t, executor, operator)
	f.Expect(teardown.Reserved(t.Context(), f.cluster, fission.SystemNamespaces{Operator: "mine"})).To(Equal(expiry.Reserved{
		"serverless": teardown.OwnedByFission, "operators": teardown.OwnedByOperator, "mine": teardown.OwnedByOperator,
		"a": teardown.ListedByFission, "b": teardown.ListedByFission, "builds": teardown.OwnedByFission,
		"fission": teardown.OwnedByFission, "fission-function": teardown.OwnedByFission, "fission-builder": teardown.OwnedByFission,
	}))
}

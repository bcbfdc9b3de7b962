// Package tenancy tests tenants and cleanup. It has a cluster of its own, since
// its specs move the clock by days, restart the operator and delete a CRD.
package tenancy

import (
	"cmp"
	"context"
	"reflect"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
)

var (
	kit *testkit.Kit
	ctx = context.Background()
)

func TestTenancy(t *testing.T) {
	// The API server inherits this, and would otherwise spend much of the suite's time collecting garbage.
	t.Setenv("GOGC", "300")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	SetDefaultConsistentlyDuration(500 * time.Millisecond)
	RunSpecs(t, "Tenants and cleanup")
}

var _ = BeforeSuite(func() {
	kit = testkit.New(GinkgoT(), testkit.Options{Log: GinkgoWriter, Transport: searches.wrap})
})

var _ = AfterEach(func() {
	for _, kind := range []client.Object{&v1alpha1.NamespaceCleanupPolicy{}, &v1alpha1.FunctionTenant{}} {
		Expect(kit.Client.DeleteAllOf(ctx, kind)).To(Succeed())
	}
	kit.Clock.Rewind()
	Expect(kit.Violations()).To(BeEmpty())
})

func unique(prefix string) string { return prefix + "-" + rand.String(5) }

func parsed(kind, name, spec string) *unstructured.Unstructured {
	GinkgoHelper()
	var fields map[string]any
	Expect(yaml.Unmarshal([]byte(spec), &fields)).To(Succeed())
	object := &unstructured.Unstructured{Object: map[string]any{"spec": fields}}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	object.SetName(name)
	return object
}

func create(object client.Object) {
	GinkgoHelper()
	Expect(kit.Client.Create(ctx, object)).To(Succeed())
}

// patch merges YAML into an object.
func patch(object client.Object, change string) {
	GinkgoHelper()
	merge, err := yaml.YAMLToJSON([]byte(change))
	Expect(err).NotTo(HaveOccurred())
	Expect(kit.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, merge))).To(Succeed())
}

// current returns a function for Eventually that reads an object afresh.
func current[T client.Object](object T) func() (T, error) {
	return func() (T, error) {
		fresh := object.DeepCopyObject().(T)
		reflect.ValueOf(fresh).Elem().SetZero()
		return fresh, kit.Client.Get(ctx, client.ObjectKeyFromObject(object), fresh)
	}
}

func read[T client.Object](object T) T {
	GinkgoHelper()
	fresh, err := current(object)()
	Expect(err).NotTo(HaveOccurred())
	return fresh
}

func waitGone(object client.Object) {
	GinkgoHelper()
	Eventually(func() error {
		_, err := current(object)()
		return err
	}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func namespace(name string) *corev1.Namespace { return &corev1.Namespace{ObjectMeta: named("", name)} }

var beIntact = HaveField("DeletionTimestamp", BeNil())

func haveCondition(kind, reason string, words ...string) OmegaMatcher {
	matchers := []OmegaMatcher{HaveField("Reason", reason)}
	for _, text := range words {
		matchers = append(matchers, HaveField("Message", ContainSubstring(text)))
	}
	return HaveField("Status.Conditions", WithTransform(func(conditions []metav1.Condition) metav1.Condition {
		return *cmp.Or(meta.FindStatusCondition(conditions, kind), &metav1.Condition{})
	}, And(matchers...)))
}

func haveReason(reason string, words ...string) OmegaMatcher {
	return haveCondition(v1alpha1.ConditionReady, reason, words...)
}

func havePhase(phase v1alpha1.TenantPhase) OmegaMatcher { return HaveField("Status.Phase", phase) }

func newTenant(name, spec string) *v1alpha1.FunctionTenant {
	GinkgoHelper()
	create(parsed("FunctionTenant", name, spec))
	return &v1alpha1.FunctionTenant{ObjectMeta: named("", name)}
}

func readyTenant(spec string) *v1alpha1.FunctionTenant {
	GinkgoHelper()
	tenant := newTenant(unique("team"), spec)
	Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantReady))
	return read(tenant)
}

func deploy(namespace string) *v1alpha1.FunctionApp {
	GinkgoHelper()
	app := &v1alpha1.FunctionApp{ObjectMeta: named(namespace, "hello")}
	app.Spec.Language, app.Spec.Code.Inline = "python", "def main():\n    return 'hi'\n"
	create(app)
	Expect(kit.WaitForReady(ctx, app)).To(Succeed())
	return app
}

// eventsAbout returns a function for Eventually that lists the reasons of an object's events.
func eventsAbout(namespace, name string) func() ([]string, error) {
	return func() (reasons []string, err error) {
		var events corev1.EventList
		err = kit.Client.List(ctx, &events, client.InNamespace(namespace), client.MatchingFields{"involvedObject.name": name})
		for _, event := range events.Items {
			reasons = append(reasons, event.Reason)
		}
		return reasons, err
	}
}

func stepTo(at time.Time) { kit.Clock.Step(-kit.Clock.Since(at)) }

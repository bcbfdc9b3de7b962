package harness

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// Tenant is a handle on a FunctionTenant and its namespace.
type Tenant struct{ Name string }

// NewTenant creates a tenant that goes with its namespace when the spec ends, and does not wait.
func NewTenant(purpose string, spec v1alpha1.FunctionTenantSpec) Tenant {
	GinkgoHelper()
	tenant := Tenant{UniqueName(purpose)}
	object := tenant.Object()
	if object.Spec = spec; spec.DeletionPolicy == "" {
		object.Spec.DeletionPolicy = v1alpha1.DeleteNamespace
	}
	Create(object)
	DescribeOnFailure(tenant.Name)
	return tenant
}

// Quota builds a tenant's quota from names and amounts in turn.
func Quota(pairs ...string) corev1.ResourceList {
	quota := corev1.ResourceList{}
	for pair := range slices.Chunk(pairs, 2) {
		quota[corev1.ResourceName(pair[0])] = resource.MustParse(pair[1])
	}
	return quota
}

// Object names the tenant, for calls to K8s.
func (t Tenant) Object() *v1alpha1.FunctionTenant {
	return &v1alpha1.FunctionTenant{ObjectMeta: Named("", t.Name)}
}

// Namespace names the tenant's namespace, for calls to K8s.
func (t Tenant) Namespace() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: Named("", t.Name)}
}

// Edit changes the spec in one write and does not wait.
func (t Tenant) Edit(change func(*v1alpha1.FunctionTenantSpec)) Tenant {
	GinkgoHelper()
	object := t.Object()
	Update(object, func() { change(&object.Spec) })
	return t
}

// Status reads the tenant's status.
func (t Tenant) Status() v1alpha1.FunctionTenantStatus {
	GinkgoHelper()
	object := t.Object()
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	return object.Status
}

// WaitFor returns the first status of the present generation that matches.
func (t Tenant) WaitFor(matcher OmegaMatcher) v1alpha1.FunctionTenantStatus {
	GinkgoHelper()
	object := t.Object()
	Eventually(func(g Gomega) {
		object = t.Object()
		g.Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
		g.Expect(object.Status).To(And(HaveField("ObservedGeneration", object.Generation), matcher))
	}).WithPolling(50 * time.Millisecond).Should(Succeed())
	return object.Status
}

// WaitReady waits until the present generation is Ready.
func (t Tenant) WaitReady() Tenant {
	GinkgoHelper()
	t.WaitFor(HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue))
	return t
}

// ClusterEvents returns the events about a cluster-scoped object.
func ClusterEvents(kind, name string) []corev1.Event {
	GinkgoHelper()
	return List(&corev1.EventList{}, client.InNamespace(metav1.NamespaceDefault),
		client.MatchingFields{"involvedObject.kind": kind, "involvedObject.name": name}).Items
}

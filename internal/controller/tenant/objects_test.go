package tenant

import (
	"flag"
	"io"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// provisioned is a tenant with the namespace that it created.
func provisioned(spec v1alpha1.FunctionTenantSpec) observation {
	tenant := &v1alpha1.FunctionTenant{
		ObjectMeta: metav1.ObjectMeta{Name: "team", UID: "tenant", CreationTimestamp: metav1.NewTime(now)}, Spec: spec,
	}
	return observation{system: fission.SystemNamespaces{Fission: "serverless", Operator: "operators"}, TenantFacts: expiry.TenantFacts{
		Tenant: tenant, Namespace: wantedNamespace(tenant, nil, time.Time{}), Now: now,
		Reserved: expiry.Reserved{"listed": teardown.ListedByFission},
	}}
}

// admits reads a policy in namespace team as Kubernetes defines it.
func admits(g Gomega, policy *networkingv1.NetworkPolicySpec, from string, podLabels labels.Set) bool {
	matches := func(selector *metav1.LabelSelector, set labels.Set) bool {
		compiled, err := metav1.LabelSelectorAsSelector(selector)
		g.Expect(err).NotTo(HaveOccurred())
		return compiled.Matches(set)
	}
	return slices.ContainsFunc(policy.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool {
		g.Expect(rule.Ports).To(BeEmpty())
		return len(rule.From) == 0 || slices.ContainsFunc(rule.From, func(peer networkingv1.NetworkPolicyPeer) bool {
			g.Expect(peer.IPBlock).To(BeNil())
			inNamespace := from == "team"
			if peer.NamespaceSelector != nil {
				inNamespace = matches(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: from})
			}
			return inNamespace && (peer.PodSelector == nil || matches(peer.PodSelector, podLabels))
		})
	})
}

func TestIsolationAdmitsFissionAndTheOperatorButNoOtherTenant(t *testing.T) {
	g := NewWithT(t)
	wanted := wantedContents(provisioned(v1alpha1.FunctionTenantSpec{}), Ceilings{})
	policy := wanted.isolation
	g.Expect(policy.PodSelector).To(Equal(fission.AllButBuilders()), "builders have a stricter policy")
	g.Expect(admits(g, wanted.builders, "serverless", labels.Set{"svc": "buildermgr"})).To(BeTrue())
	g.Expect(admits(g, wanted.builders, "team", labels.Set{"svc": "buildermgr"})).To(BeFalse())
	g.Expect(policy.PolicyTypes).To(ConsistOf(networkingv1.PolicyTypeIngress), "DNS, and a build's downloads and upload, are egress")

	for _, service := range []string{"router", "executor", "buildermgr"} {
		g.Expect(admits(g, policy, "serverless", labels.Set{"svc": service})).To(BeTrue(), service)
	}
	g.Expect(admits(g, policy, "operators", nil)).To(BeTrue())
	g.Expect(admits(g, policy, "team", nil)).To(BeTrue())
	for _, other := range []string{"team-b", "listed", "fission-function", "default"} {
		g.Expect(admits(g, policy, other, labels.Set{"svc": "router"})).To(BeFalse(), other)
	}
}

func TestOwnersGetNoSecretsWhereTheMasterKeyIsOrMayCome(t *testing.T) {
	g, seen := NewWithT(t), provisioned(v1alpha1.FunctionTenantSpec{Owners: []v1alpha1.Owner{{Kind: "ServiceAccount", Name: "ci"}}})
	g.Expect(wantedContents(seen, Ceilings{}).secretsOwners).To(ConsistOf(HaveField("Namespace", "team")))
	seen.holdsMasterKey = true
	g.Expect(wantedContents(seen, Ceilings{}).secretsOwners).To(BeEmpty())
	seen.holdsMasterKey, seen.notServed = false, &v1alpha1.Failure{}
	g.Expect(wantedContents(seen, Ceilings{}).secretsOwners).To(BeEmpty())
	g.Expect(wantedContents(seen, Ceilings{}).owners).To(HaveLen(1))
	seen.Namespace, seen.notServed = nil, nil
	g.Expect(decide(seen, Ceilings{}).contents.secretsOwners).To(BeEmpty(), "in the pass that creates the namespace")
}

func TestALabelRemovedFromTheSpecLeavesTheNamespace(t *testing.T) {
	g, seen := NewWithT(t), provisioned(v1alpha1.FunctionTenantSpec{NamespaceLabels: map[string]v1alpha1.LabelValue{"a": "1", "b": "2"}})
	seen.Namespace.Labels["theirs"] = "stays"
	delete(seen.Tenant.Spec.NamespaceLabels, "a")
	g.Expect(wantedNamespace(seen.Tenant, seen.Namespace, time.Time{}).Labels).
		To(And(Not(HaveKey("a")), HaveKeyWithValue("b", "2"), HaveKey("theirs")))
}

func parseCeilings(args ...string) (Ceilings, error) {
	var ceilings Ceilings
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	ceilings.BindFlags(flags)
	err := flags.Parse(args)
	return ceilings, err
}

func TestMalformedCeilingsAreRefused(t *testing.T) {
	for _, arg := range []string{"-max-tenant-quota=limits.cpu", "-max-tenant-quota==4", "-max-tenant-quota=pods=-1", "-max-tenant-lifetime=7", "-max-tenant-lifetime=0d"} {
		_, err := parseCeilings(arg)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("such as")), arg)
	}
}

func TestTheQuotaCeilingBoundsAndCompletesATenantsQuota(t *testing.T) {
	g := NewWithT(t)
	ceilings, err := parseCeilings("-max-tenant-quota=limits.cpu=4, pods=10")
	g.Expect(err).NotTo(HaveOccurred())
	seen := provisioned(v1alpha1.FunctionTenantSpec{Quota: corev1.ResourceList{"limits.cpu": resource.MustParse("8")}})

	next := decide(seen, ceilings)
	g.Expect(next.failure.Message).To(ContainSubstring("asks for 8 of limits.cpu, but a tenant may have at most 4"))
	g.Expect(next.contents.quota).To(Equal(ceilings.Quota))
	seen.Namespace = nil
	g.Expect(decide(seen, ceilings).action).To(Equal(doNothing), "a refused tenant gets no namespace")
}

func TestTheLifetimeCeilingRefusesButDeletesNothing(t *testing.T) {
	g, ceilings := NewWithT(t), Ceilings{Lifetime: "1d"}
	g.Expect(decide(provisioned(v1alpha1.FunctionTenantSpec{Expiry: &v1alpha1.Expiry{After: "24h"}}), ceilings).failure).To(BeNil())

	for _, when := range []*v1alpha1.Expiry{nil, {After: "30d"}} {
		seen := provisioned(v1alpha1.FunctionTenantSpec{Expiry: when})
		seen.Now = now.Add(48 * time.Hour)
		next := decide(seen, ceilings)
		g.Expect(next.failure).To(HaveField("Reason", v1alpha1.ReasonCeilingExceeded))
		g.Expect(next.action).To(Equal(provision))
		g.Expect(next.expiry.WarnedAt).To(BeZero())

		seen.Namespace.Labels[v1alpha1.ProtectedLabel] = "true"
		g.Expect(decide(seen, ceilings).failure).To(BeNil())
	}
}

func TestEachRuleKeepsANamespaceWhenItsTenantIsDeleted(t *testing.T) {
	deleted := func() observation {
		seen := provisioned(v1alpha1.FunctionTenantSpec{Expiry: &v1alpha1.Expiry{After: "1h"}})
		seen.Tenant.DeletionTimestamp = &metav1.Time{Time: now}
		return seen
	}
	NewWithT(t).Expect(decide(deleted(), Ceilings{}).action).To(Equal(tearDown), "with no rule in the way")

	for rule, apply := range map[string]func(*observation){
		"permanent":         func(seen *observation) { seen.Tenant.Spec.Expiry = nil },
		"Retain":            func(seen *observation) { seen.Tenant.Spec.DeletionPolicy = v1alpha1.RetainNamespace },
		"the CRD is going":  func(seen *observation) { seen.uninstalling = true },
		"protected":         func(seen *observation) { seen.Namespace.Labels[v1alpha1.ProtectedLabel] = "true" },
		"taken over":        func(seen *observation) { seen.Namespace.Annotations = nil },
		"another UID":       func(seen *observation) { seen.Tenant.Status.NamespaceUID = "earlier" },
		"listed by Fission": func(seen *observation) { seen.Reserved["team"] = teardown.ListedByFission },
	} {
		t.Run(rule, func(t *testing.T) {
			seen := deleted()
			apply(&seen)
			NewWithT(t).Expect(decide(seen, Ceilings{}).action).To(Equal(removeFinalizer))
		})
	}
}

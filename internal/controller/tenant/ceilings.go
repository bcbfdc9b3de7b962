package tenant

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// Ceilings bound what a tenant may ask for. The zero value bounds nothing.
type Ceilings struct {
	// Quota is also the default for the entries that a tenant leaves out.
	Quota    corev1.ResourceList
	Lifetime v1alpha1.Duration
}

// BindFlags adds the administrator's flags.
func (c *Ceilings) BindFlags(flags *flag.FlagSet) {
	flags.Func("max-tenant-quota",
		"The most quota that a tenant may have, and has if it sets none, such as limits.cpu=8,limits.memory=16Gi.", c.setQuota)
	flags.Func("max-tenant-lifetime",
		"The longest expiry that a tenant may set, such as 7d. With it, only a tenant whose namespace is protected may be permanent.",
		c.setLifetime)
}

func (c *Ceilings) setQuota(text string) error {
	if c.Quota == nil {
		c.Quota = corev1.ResourceList{}
	}
	for entry := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.TrimSpace(name)
		amount, err := resource.ParseQuantity(strings.TrimSpace(value))
		if name == "" || err != nil || amount.Sign() < 0 {
			return fmt.Errorf("%q is not a name and a quantity, such as limits.cpu=8", entry)
		}
		c.Quota[corev1.ResourceName(name)] = amount
	}
	return nil
}

func (c *Ceilings) setLifetime(text string) error {
	if c.Lifetime = v1alpha1.Duration(text); c.Lifetime.Or(0) <= 0 {
		return errors.New("must be a number above zero with a unit (s, m, h or d), such as 12h or 7d")
	}
	return nil
}

// quotaFor is the tenant's quota, cut down to the ceilings and completed from them.
func (c Ceilings) quotaFor(tenant *v1alpha1.FunctionTenant) corev1.ResourceList {
	hard := corev1.ResourceList{}
	maps.Copy(hard, tenant.Spec.Quota)
	for name, ceiling := range c.Quota {
		if asked, ok := hard[name]; !ok || asked.Cmp(ceiling) > 0 {
			hard[name] = ceiling
		}
	}
	return hard
}

// check returns a failure if a tenant asks for more than the ceilings allow. It never shortens a
// lifetime, so that changing a flag deletes nothing. namespace may be nil.
func (c Ceilings) check(tenant *v1alpha1.FunctionTenant, namespace *corev1.Namespace, now time.Time) *v1alpha1.Failure {
	for _, name := range slices.Sorted(maps.Keys(c.Quota)) {
		if asked, ceiling := tenant.Spec.Quota[name], c.Quota[name]; asked.Cmp(ceiling) > 0 {
			return v1alpha1.Failuref(v1alpha1.ReasonCeilingExceeded,
				"spec.quota asks for %s of %s, but a tenant may have at most %s. Lower it, or ask the administrator to raise --max-tenant-quota.",
				&asked, name, &ceiling)
		}
	}
	exempt := c.Lifetime == "" || (namespace != nil && expiry.Protected(namespace))
	if !exempt && (expiry.Protected(tenant) || expiry.Lifetime(tenant, now) > c.Lifetime.Or(0)) {
		return v1alpha1.Failuref(v1alpha1.ReasonCeilingExceeded,
			"A tenant must expire within %s. Set spec.expiry to at most that, or ask the administrator to protect the namespace.", c.Lifetime)
	}
	return nil
}

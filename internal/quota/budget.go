package quota

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/podphase"
)

// These keep a message well within the size of a condition.
const (
	maxHoldersShown   = 8
	maxShortagesShown = 3
)

// Budget is the room in one namespace. The zero value has no quota.
type Budget struct {
	quotas []corev1.ResourceQuota
	ranges []corev1.LimitRange
	pods   []corev1.Pod
}

// NewBudget takes a namespace's quotas and LimitRanges, and the pods of its apps.
// Quotas with scopes are left to the API server, which may find that they do not apply.
func NewBudget(quotas []corev1.ResourceQuota, ranges []corev1.LimitRange, functionPods []corev1.Pod) Budget {
	budget := Budget{quotas: slices.Clone(quotas), ranges: slices.Clone(ranges), pods: slices.Clone(functionPods)}
	budget.quotas = slices.DeleteFunc(budget.quotas, func(quota corev1.ResourceQuota) bool {
		return len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil
	})
	budget.pods = slices.DeleteFunc(budget.pods, func(pod corev1.Pod) bool { return podphase.Ended(&pod) })
	slices.SortFunc(budget.quotas, func(a, b corev1.ResourceQuota) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(budget.ranges, func(a, b corev1.LimitRange) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(budget.pods, func(a, b corev1.Pod) int { return cmp.Compare(a.Name, b.Name) })
	return budget
}

// Fit returns nil if that many more function pods fit, each with Fission's fetcher beside the runtime.
func (b Budget) Fit(runtime corev1.ResourceRequirements, replicas int32) *v1alpha1.Failure {
	if replicas <= 0 {
		return nil
	}
	return b.fit(runtime, replicas, morePods(replicas), "spec.resources or the replicas")
}

func (b Budget) fit(runtime corev1.ResourceRequirements, replicas int32, what, setting string) *v1alpha1.Failure {
	for _, quota := range b.quotas {
		if name, found := unstated(quota, b.fetcher()); found {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
				"%s bounds %s, so it refuses Fission's fetcher container, which states none. "+
					"Add a LimitRange with container defaults, or make the namespace a FunctionTenant.", title(quota), name)
		}
		if shortage := b.shortage(quota, runtime, replicas); shortage != "" {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
				"%s has no room for %s. %s. Raise the quota, lower %s, or delete an app.",
				title(quota), what, shortage, setting)
		}
	}
	return nil
}

// TooSmall says by how much a tenant's quota, with nothing in it, falls short of one function pod. It is empty if one fits.
func TooSmall(hard corev1.ResourceList, runtime corev1.ResourceRequirements) string {
	empty := Budget{ranges: []corev1.LimitRange{{Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{ContainerDefaults()}}}}}
	return empty.shortage(corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: hard}}, runtime, 1)
}

func (b Budget) fetcher() corev1.ResourceRequirements { return admitted(fetcherOf(b.pods), b.ranges) }

func unstated(quota corev1.ResourceQuota, container corev1.ResourceRequirements) (corev1.ResourceName, bool) {
	stated := podCost(container)
	for _, name := range mandatory {
		_, bounded := quota.Spec.Hard[name]
		if _, ok := stated[name]; bounded && !ok {
			return name, true
		}
	}
	return "", false
}

func (b Budget) shortage(quota corev1.ResourceQuota, runtime corev1.ResourceRequirements, replicas int32) string {
	cost := podCost(admitted(runtime, b.ranges), b.fetcher())
	var shortages []string
	for _, name := range slices.Sorted(maps.Keys(cost)) {
		allowed, bounded := enforced(quota, name)
		if !bounded {
			continue
		}
		holders, used := b.holders(name, quota.Status.Used[name])
		needed, free := times(cost[name], replicas), remainder(allowed, used)
		if needed.Cmp(free) <= 0 {
			continue
		}
		shortage := fmt.Sprintf("%s: needs %s, but %s of %s is free", name, &needed, &free, &allowed)
		if len(holders) > 0 {
			shortage += " (" + strings.Join(holders, ", ") + ")"
		}
		shortages = append(shortages, shortage)
	}
	return strings.Join(shortages[:min(len(shortages), maxShortagesShown)], ". ")
}

// enforced returns the lower of a bound's new and old values, since admission
// goes by the status until the quota controller has copied the spec there.
func enforced(quota corev1.ResourceQuota, name corev1.ResourceName) (resource.Quantity, bool) {
	wanted, inSpec := quota.Spec.Hard[name]
	if current, inStatus := quota.Status.Hard[name]; inStatus && (!inSpec || current.Cmp(wanted) < 0) {
		return current, true
	}
	return wanted, inSpec
}

// holders says who has how much of a resource, largest first, and returns
// the total, which is above reported if the quota's status lags the pods.
func (b Budget) holders(name corev1.ResourceName, reported resource.Quantity) ([]string, resource.Quantity) {
	held := map[string]resource.Quantity{}
	var total resource.Quantity
	for _, pod := range b.pods {
		app, share := pod.Labels[v1alpha1.AppLabel], costOf(pod)[name]
		if app == "" || share.IsZero() {
			continue
		}
		total.Add(share)
		share.Add(held[app])
		held[app] = share
	}
	apps := slices.SortedFunc(maps.Keys(held), func(a, b string) int {
		return cmp.Or(new(held[b]).Cmp(held[a]), cmp.Compare(a, b))
	})
	if reported.Cmp(total) > 0 {
		total = reported
	}

	var holders []string
	rest := total
	for _, app := range apps[:min(len(apps), maxHoldersShown)] {
		holders = append(holders, fmt.Sprintf("app %s holds %s", app, new(held[app])))
		rest = remainder(rest, held[app])
	}
	if !rest.IsZero() {
		holders = append(holders, fmt.Sprintf("other pods hold %s", &rest))
	}
	return holders, total
}

func costOf(pod corev1.Pod) corev1.ResourceList {
	containers := make([]corev1.ResourceRequirements, len(pod.Spec.Containers))
	for i, container := range pod.Spec.Containers {
		containers[i] = container.Resources
	}
	return podCost(containers...)
}

func remainder(whole, part resource.Quantity) resource.Quantity {
	if whole.Cmp(part) <= 0 {
		return resource.Quantity{}
	}
	rest := whole.DeepCopy()
	rest.Sub(part)
	return rest
}

// title names what to edit: a tenant would undo an edit of its ResourceQuota.
func title(quota corev1.ResourceQuota) string {
	if tenant := quota.Labels[v1alpha1.TenantLabel]; tenant != "" {
		return "The quota of FunctionTenant " + tenant
	}
	return "ResourceQuota " + quota.Name
}

func morePods(count int32) string {
	if count == 1 {
		return "1 more pod"
	}
	return fmt.Sprintf("%d more pods", count)
}

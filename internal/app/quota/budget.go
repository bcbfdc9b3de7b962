package quota

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// These keep a message well within the size of a condition.
const (
	maxAppsShown      = 8
	maxShortagesShown = 3
)

// Budget is what a namespace's quotas allow, and what is used of them. The zero value has no quota.
type Budget struct {
	quotas []corev1.ResourceQuota
	ranges []corev1.LimitRange
	pods   []corev1.Pod
	// sidecar is Fission's fetcher in the newest function pod, if there is one.
	sidecar *corev1.ResourceRequirements
}

// NewBudget takes a namespace's quotas and LimitRanges, and the pods of its apps.
// Quotas with scopes are left to the API server, which may find that they do not apply.
func NewBudget(quotas []corev1.ResourceQuota, ranges []corev1.LimitRange, functionPods []corev1.Pod) Budget {
	budget := Budget{quotas: slices.Clone(quotas), ranges: slices.Clone(ranges), pods: slices.Clone(functionPods)}
	budget.quotas = slices.DeleteFunc(budget.quotas, func(quota corev1.ResourceQuota) bool {
		return len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil
	})
	budget.pods = slices.DeleteFunc(budget.pods, func(pod corev1.Pod) bool { return kube.PodEnded(&pod) })
	slices.SortFunc(budget.quotas, func(a, b corev1.ResourceQuota) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(budget.ranges, func(a, b corev1.LimitRange) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(budget.pods, func(a, b corev1.Pod) int { return cmp.Compare(a.Name, b.Name) })
	budget.sidecar = fetcherOf(budget.pods)
	return budget
}

// demand is what something new would take from a quota.
type demand struct {
	// main and fetcher are the containers of each pod.
	main, fetcher corev1.ResourceRequirements
	pods          int32
	objects       corev1.ResourceList
	// what names the demand in a message, and setting is the field that makes it smaller.
	what, setting string
}

func (b Budget) fit(d demand) *v1alpha1.Failure {
	for _, quota := range b.quotas {
		if name, found := missingResource(quota, d.fetcher); found {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
				"%s limits %s, so it refuses Fission's fetcher container, which sets no value for it. "+
					"Add a LimitRange with container defaults, or make the namespace a FunctionTenant.", quotaName(quota), name)
		}
		pods := times(podCost(admitted(d.main, b.ranges), d.fetcher), d.pods)
		if b.shortage(quota, pods) != "" {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
				"%s has no room for %s. %s. Raise the quota, lower %s, or delete an app.",
				quotaName(quota), d.what, b.shortage(quota, sum(pods, d.objects)), d.setting)
		}
		if shortage := b.shortage(quota, d.objects); shortage != "" {
			return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
				"%s has no room for the objects that come with %s. %s. Raise the quota, or delete an app.", quotaName(quota), d.what, shortage)
		}
	}
	return nil
}

// ShortfallForOnePod says by how much an unused quota is too small for one function pod. It returns "" if the pod fits.
func ShortfallForOnePod(hard corev1.ResourceList, runtime corev1.ResourceRequirements) string {
	empty := Budget{ranges: []corev1.LimitRange{{Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{ContainerDefaults()}}}}}
	pod := podCost(admitted(runtime, empty.ranges), empty.fetcher())
	return empty.shortage(corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: hard}}, pod)
}

func (b Budget) fetcher() corev1.ResourceRequirements {
	return admitted(ptr.Deref(b.sidecar, corev1.ResourceRequirements{Requests: fetcherRequests}), b.ranges)
}

func missingResource(quota corev1.ResourceQuota, container corev1.ResourceRequirements) (corev1.ResourceName, bool) {
	stated := podCost(container)
	for _, name := range mandatory {
		_, bounded := quota.Spec.Hard[name]
		if _, ok := stated[name]; bounded && !ok {
			return name, true
		}
	}
	return "", false
}

func (b Budget) shortage(quota corev1.ResourceQuota, cost corev1.ResourceList) string {
	var shortages []string
	for _, name := range slices.Sorted(maps.Keys(cost)) {
		allowed, bounded := enforced(quota, name)
		if !bounded {
			continue
		}
		users, used := b.usageByApp(name, quota.Status.Used[name])
		needed, free := cost[name], remainder(allowed, used)
		if needed.Cmp(free) <= 0 {
			continue
		}
		shortage := fmt.Sprintf("%s: needs %s, but %s of %s is free", name, &needed, &free, &allowed)
		if len(users) > 0 {
			shortage += " (" + strings.Join(users, ", ") + ")"
		}
		shortages = append(shortages, shortage)
	}
	return strings.Join(shortages[:min(len(shortages), maxShortagesShown)], ". ")
}

// enforced returns the lower of a limit's values in spec and status. Admission uses the status, which follows the spec with a delay.
func enforced(quota corev1.ResourceQuota, name corev1.ResourceName) (resource.Quantity, bool) {
	wanted, inSpec := quota.Spec.Hard[name]
	if current, inStatus := quota.Status.Hard[name]; inStatus && (!inSpec || current.Cmp(wanted) < 0) {
		return current, true
	}
	return wanted, inSpec
}

// usageByApp describes how much of a resource each app uses, largest first, and returns the total.
// The total is above reported if the quota's status lags behind the pods.
func (b Budget) usageByApp(name corev1.ResourceName, reported resource.Quantity) ([]string, resource.Quantity) {
	held := map[string]resource.Quantity{}
	var total resource.Quantity
	counted := map[string]bool{}
	for _, pod := range b.pods {
		app, share := pod.Labels[v1alpha1.AppLabel], costOf(pod)[name]
		if owner, objects := objectsOfPod(pod); pod.DeletionTimestamp == nil && !counted[owner] {
			counted[owner] = true
			share.Add(objects[name])
		}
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

	var users []string
	rest := total
	for _, app := range apps[:min(len(apps), maxAppsShown)] {
		users = append(users, fmt.Sprintf("app %s holds %s", app, new(held[app])))
		rest = remainder(rest, held[app])
	}
	if !rest.IsZero() {
		users = append(users, fmt.Sprintf("others hold %s", &rest))
	}
	return users, total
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

// quotaName names the object that the user must edit. For a tenant that is the
// FunctionTenant, which would undo an edit of its ResourceQuota.
func quotaName(quota corev1.ResourceQuota) string {
	if tenant := quota.Labels[v1alpha1.TenantLabel]; tenant != "" {
		return "The quota of FunctionTenant " + tenant
	}
	return "ResourceQuota " + quota.Name
}

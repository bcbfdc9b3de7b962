package quota_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
)

var (
	dedicated = quota.Need{Resources: defaults, Pods: 1}
	pooled    = quota.Need{Resources: defaults, Pods: 1, Pooled: true}
	firstUse  = quota.Need{Resources: defaults, Pods: 1, Pooled: true, PoolPods: 2}
)

// podsOfInstances returns a pod of app shop for each name.
func podsOfInstances(instances ...string) (pods []corev1.Pod) {
	for _, instance := range instances {
		pod := podsOf("shop")[0]
		pod.Labels[v1alpha1.InstanceLabel] = instance
		pods = append(pods, pod)
	}
	return pods
}

func TestTheObjectsThatComeWithPodsArePriced(t *testing.T) {
	for name, takes := range map[string]struct{ dedicated, pooled, firstUse, builder int }{
		"services":                              {dedicated: 1, builder: 1},
		"count/services":                        {dedicated: 1, builder: 1},
		"count/endpointslices.discovery.k8s.io": {dedicated: 1, builder: 1},
		"count/deployments.apps":                {dedicated: 2, firstUse: 1, builder: 2},
		"count/replicasets.apps":                {dedicated: 2, firstUse: 1, builder: 2},
		"count/environments.fission.io":         {dedicated: 1, firstUse: 1, builder: 1},
		"count/packages.fission.io":             {dedicated: 1, pooled: 1, firstUse: 1, builder: 1},
		"count/functions.fission.io":            {dedicated: 1, pooled: 1, firstUse: 1},
		"services.loadbalancers":                {},

		"count/horizontalpodautoscalers.autoscaling": {dedicated: 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			for used, free := range map[string]int{"1": 2, "2": 1, "3": 0} {
				budget := quota.NewBudget(quotaOf(list(name, "3"), list(name, used)), nil, nil)
				g.Expect(budget.FitInstance(dedicated) == nil).To(Equal(takes.dedicated <= free), "a Dedicated instance")
				g.Expect(budget.FitInstance(pooled) == nil).To(Equal(takes.pooled <= free), "a Pooled instance")
				g.Expect(budget.FitInstance(firstUse) == nil).To(Equal(takes.firstUse <= free), "a Pooled instance with its pool")
				g.Expect(budget.FitBuilder(defaults) == nil).To(Equal(takes.builder <= free), "a builder")
			}
		})
	}
}

func TestRunningPodsShowObjectsThatTheQuotasStatusHasYetToCount(t *testing.T) {
	g := NewWithT(t)
	quotas, pods := quotaOf(list("services", "2"), list("services", "0")), podsOfInstances("old", "old", "new")
	g.Expect(quota.NewBudget(quotas, nil, pods).FitInstance(dedicated)).To(HaveField("Message",
		"ResourceQuota compute has no room for the objects that come with 1 more pod. "+
			"services: needs 1, but 0 of 2 is free (app shop holds 2). Raise the quota, or delete an app."))

	pods[2].DeletionTimestamp = new(metav1.Now())
	g.Expect(quota.NewBudget(quotas, nil, pods).FitInstance(dedicated)).To(BeNil(), "a pod outlives its Service")
}

func TestWithoutFreesThePodsAndObjectsOfInstances(t *testing.T) {
	g := NewWithT(t)
	full := list("limits.cpu", "1650m", "services", "3")
	pods := podsOfInstances("old", "old", "new")
	pods[0].DeletionTimestamp = new(metav1.Now())
	budget := quota.NewBudget(quotaOf(full, full), tenantRanges, pods)
	twoPods, threePods := quota.Need{Resources: defaults, Pods: 2}, quota.Need{Resources: defaults, Pods: 3}

	g.Expect(budget.Without("old").FitInstance(twoPods)).To(BeNil())
	g.Expect(budget.Without("old").FitInstance(threePods)).To(HaveField("Message", ContainSubstring("1100m of 1650m is free")))
	g.Expect(budget.Without("asleep").FitInstance(dedicated)).To(HaveField("Message", And(ContainSubstring("limits.cpu"), Not(ContainSubstring("services")))))
	g.Expect(budget.FitInstance(dedicated)).To(HaveField("Message", ContainSubstring("services")), "the budget itself is as it was")

	dropped := quota.NewBudget(quotaOf(full, list("limits.cpu", "550m")), tenantRanges, pods)
	g.Expect(dropped.Without("old").FitInstance(threePods)).NotTo(BeNil(), "what the status has dropped already is not freed twice")
}

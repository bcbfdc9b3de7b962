package quota_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
)

var (
	defaults     = quota.Resources(nil, nil)
	tenantRanges = []corev1.LimitRange{{Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{quota.ContainerDefaults()}}}}
)

func list(pairs ...string) corev1.ResourceList {
	amounts := corev1.ResourceList{}
	for pair := range slices.Chunk(pairs, 2) {
		amounts[corev1.ResourceName(pair[0])] = resource.MustParse(pair[1])
	}
	return amounts
}

func quotaOf(hard, used corev1.ResourceList) []corev1.ResourceQuota {
	return []corev1.ResourceQuota{{
		ObjectMeta: metav1.ObjectMeta{Name: "compute"},
		Spec:       corev1.ResourceQuotaSpec{Hard: hard},
		Status:     corev1.ResourceQuotaStatus{Hard: hard, Used: used},
	}}
}

func podsOf(apps ...string) []corev1.Pod {
	sidecar := quota.ContainerDefaults()
	pods := make([]corev1.Pod, len(apps))
	for i, app := range apps {
		pods[i].Name, pods[i].Labels = fmt.Sprint(app, i), map[string]string{v1alpha1.AppLabel: app}
		pods[i].Spec.Containers = []corev1.Container{
			{Name: app, Resources: defaults},
			{Name: "fetcher", Resources: corev1.ResourceRequirements{Requests: sidecar.DefaultRequest, Limits: sidecar.Default}},
		}
	}
	return pods
}

func TestResourcesTakeTheAppOverTheTenantOverTheBuiltIn(t *testing.T) {
	for name, test := range map[string]struct {
		app, tenant    v1alpha1.Resources
		request, limit string
	}{
		"nothing given":                  {request: "25m", limit: "400m"},
		"tenant only":                    {tenant: v1alpha1.Resources{Limits: list("cpu", "1")}, request: "25m", limit: "1"},
		"app over tenant":                {app: v1alpha1.Resources{Limits: list("cpu", "2")}, tenant: v1alpha1.Resources{Requests: list("cpu", "100m"), Limits: list("cpu", "1")}, request: "100m", limit: "2"},
		"a low limit lowers the request": {app: v1alpha1.Resources{Limits: list("cpu", "10m")}, request: "10m", limit: "10m"},
		"a high request lifts the limit": {app: v1alpha1.Resources{Requests: list("cpu", "2")}, tenant: v1alpha1.Resources{Limits: list("cpu", "1")}, request: "2", limit: "2"},
		"given values are never changed": {app: v1alpha1.Resources{Requests: list("cpu", "2"), Limits: list("cpu", "1")}, request: "2", limit: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			got := quota.Resources(&test.app, &test.tenant)
			g.Expect(got.Requests.Cpu().String()).To(Equal(test.request))
			g.Expect(got.Limits.Cpu().String()).To(Equal(test.limit))
			g.Expect(got.Limits.Memory().String()).To(Equal("512Mi"))
		})
	}
}

func TestSixAppsAndOneRolloutFitInFourCPUs(t *testing.T) {
	g := NewWithT(t)
	budget := quota.NewBudget(quotaOf(list("limits.cpu", "4", "limits.memory", "5Gi"), nil), tenantRanges, podsOf("a", "b", "c", "d", "e", "f"))
	g.Expect(budget.FitInstance(quota.Need{Resources: defaults, Pods: 1})).To(BeNil())
	g.Expect(budget.FitInstance(quota.Need{Resources: defaults, Pods: 2})).NotTo(BeNil())
}

func TestABuilderFitsBesideSixAppsAndIsRationedOnlyUnderAQuota(t *testing.T) {
	g := NewWithT(t)
	budget := quota.NewBudget(quotaOf(list("limits.cpu", "4", "limits.memory", "5Gi"), nil), tenantRanges, podsOf("a", "b", "c", "d", "e", "f"))
	g.Expect(budget.FitBuilder(budget.BuilderResources(nil))).To(BeNil())

	greedy := budget.BuilderResources(&v1alpha1.Build{Resources: &v1alpha1.Resources{Limits: list("cpu", "1")}})
	g.Expect(budget.FitBuilder(greedy).Message).To(And(ContainSubstring("needs 1150m, but 700m"), ContainSubstring("lower spec.build.resources")))
	g.Expect(quota.Budget{}.BuilderResources(nil).Limits).To(Equal(list("cpu", "2", "memory", "1Gi")))
}

func TestAShortageGivesTheNumbersTheHoldersAndTheCure(t *testing.T) {
	quotas := quotaOf(list("limits.cpu", "2", "limits.memory", "8Gi"), list("limits.cpu", "1750m"))
	failure := quota.NewBudget(quotas, tenantRanges, podsOf("cart", "shop", "shop")).FitInstance(quota.Need{Resources: defaults, Pods: 2})
	NewWithT(t).Expect(failure).To(Equal(&v1alpha1.Failure{
		Reason: v1alpha1.ReasonQuotaExceeded,
		Message: "ResourceQuota compute has no room for 2 more pods. " +
			"limits.cpu: needs 1100m, but 250m of 2 is free (app shop holds 1100m, app cart holds 550m, others hold 100m). " +
			"Raise the quota, lower spec.resources or the replicas, or delete an app.",
	}))
}

func TestEachKindOfBoundIsPricedExactly(t *testing.T) {
	for name, amounts := range map[string][2]string{
		"cpu": {"70m", "69m"}, "requests.cpu": {"70m", "69m"}, "limits.cpu": {"1100m", "1099m"},
		"memory": {"160Mi", "159Mi"}, "requests.memory": {"160Mi", "159Mi"}, "limits.memory": {"1280Mi", "1279Mi"},
		"pods": {"2", "1"}, "count/pods": {"2", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(quota.NewBudget(quotaOf(list(name, amounts[0]), nil), tenantRanges, nil).FitInstance(quota.Need{Resources: defaults, Pods: 2})).To(BeNil())
			g.Expect(quota.NewBudget(quotaOf(list(name, amounts[1]), nil), tenantRanges, nil).FitInstance(quota.Need{Resources: defaults, Pods: 2})).
				To(HaveField("Message", ContainSubstring("%s: needs %s", name, amounts[0])))
		})
	}
}

func TestPodsHoldQuotaUntilTheyHaveFinished(t *testing.T) {
	g := NewWithT(t)
	quotas, pods := quotaOf(list("pods", "1"), nil), podsOf("shop")
	pods[0].DeletionTimestamp = new(metav1.Now())
	g.Expect(quota.NewBudget(quotas, nil, pods).FitInstance(quota.Need{Resources: defaults, Pods: 1})).NotTo(BeNil())
	pods[0].Status.Phase = corev1.PodFailed
	g.Expect(quota.NewBudget(quotas, nil, pods).FitInstance(quota.Need{Resources: defaults, Pods: 1})).To(BeNil())
}

func TestARaisedQuotaCountsOnceItIsEnforced(t *testing.T) {
	quotas := quotaOf(list("pods", "1"), list("pods", "1"))
	quotas[0].Spec.Hard = list("pods", "2")
	NewWithT(t).Expect(quota.NewBudget(quotas, nil, nil).FitInstance(quota.Need{Resources: defaults, Pods: 1})).NotTo(BeNil())
}

func TestAQuotaOnLimitsNeedsALimitRangeForTheFetcher(t *testing.T) {
	g := NewWithT(t)
	quotas := quotaOf(list("limits.cpu", "4"), nil)
	g.Expect(quota.NewBudget(quotas, nil, nil).FitInstance(quota.Need{Resources: defaults, Pods: 1})).To(HaveField("Message", ContainSubstring("Add a LimitRange")))
	g.Expect(quota.NewBudget(quotas, nil, podsOf("shop")).FitInstance(quota.Need{Resources: defaults, Pods: 1})).To(BeNil(), "a running fetcher shows that the chart sets limits")
}

func TestWhatNoQuotaBoundsFits(t *testing.T) {
	g := NewWithT(t)
	g.Expect(quota.Budget{}.FitInstance(quota.Need{Resources: defaults, Pods: 1000})).To(BeNil())

	scoped := quotaOf(list("pods", "0"), nil)
	scoped[0].Spec.Scopes = []corev1.ResourceQuotaScope{corev1.ResourceQuotaScopeBestEffort}
	g.Expect(quota.NewBudget(scoped, nil, nil).FitInstance(quota.Need{Resources: defaults, Pods: 1})).To(BeNil())
}

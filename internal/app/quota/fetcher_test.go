package quota_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
)

var builder = quota.Budget{}.BuilderResources(nil)

func rangeOf(item corev1.LimitRangeItem) []corev1.LimitRange {
	items := []corev1.LimitRangeItem{item, quota.ContainerDefaults()}
	return []corev1.LimitRange{{ObjectMeta: metav1.ObjectMeta{Name: "bounds"}, Spec: corev1.LimitRangeSpec{Limits: items}}}
}

func TestABuildersFetcherGetsTheLargestSizeThatFits(t *testing.T) {
	const container, pod = corev1.LimitTypeContainer, corev1.LimitTypePod
	for name, test := range map[string]struct {
		hard  corev1.ResourceList
		item  corev1.LimitRangeItem
		limit string
		// blocker is what keeps it from the full size.
		blocker string
	}{
		"a default tenant":    {limit: "1280Mi"},
		"just enough quota":   {hard: list("limits.memory", "2304Mi", "requests.memory", "272Mi"), limit: "1280Mi"},
		"less quota":          {hard: list("limits.memory", "2Gi"), limit: "640Mi", blocker: "needs 2304Mi, but 2Gi of 2Gi is free"},
		"no quota to spare":   {hard: list("limits.memory", "1152Mi"), limit: "128Mi", blocker: "needs 2304Mi"},
		"a larger default":    {item: corev1.LimitRangeItem{Type: container, Default: list("memory", "2Gi")}, limit: "2Gi"},
		"a container's most":  {item: corev1.LimitRangeItem{Type: container, Max: list("memory", "1Gi")}, limit: "640Mi", blocker: "LimitRange bounds allows a container at most 1Gi"},
		"a pod's most":        {item: corev1.LimitRangeItem{Type: pod, Max: list("memory", "1536Mi")}, limit: "320Mi", blocker: "a pod at most 1536Mi of memory, and not 2304Mi"},
		"a container's ratio": {item: corev1.LimitRangeItem{Type: container, MaxLimitRequestRatio: list("memory", "8")}, limit: "128Mi", blocker: "8 times its request"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			budget := quota.NewBudget(quotaOf(test.hard, nil), rangeOf(test.item), nil)
			g.Expect(new(budget.BuilderFetcher(builder).Limits["memory"]).String()).To(Equal(test.limit))
			g.Expect(budget.FitRetry(builder, v1alpha1.Failure{Reason: v1alpha1.ReasonQuotaExceeded, Message: "exceeded quota"})).To(BeNil())

			retry := budget.FitRetry(builder, *quota.FetcherOutOfMemory(resource.MustParse("128Mi")))
			if test.blocker == "" {
				g.Expect(retry).To(BeNil())
			} else {
				g.Expect(retry).To(HaveField("Message", And(ContainSubstring("a limit of 1280Mi"), ContainSubstring(test.blocker))))
			}
		})
	}
}

func TestABuildersFetcherIsNotTakenForThatOfAFunctionsPod(t *testing.T) {
	pods := podsOf("shop")
	pods[0].Spec.Containers[0].Name, pods[0].Spec.Containers[1].Resources.Limits = "builder", list("memory", "1280Mi")
	budget := quota.NewBudget(quotaOf(list("limits.memory", "2432Mi"), nil), tenantRanges, pods)
	NewWithT(t).Expect(budget.FitInstance(dedicated)).To(BeNil())
}

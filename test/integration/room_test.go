package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

var _ = It("An app that waits for room starts when a pod goes, though the quota's status dropped that pod before", func() {
	room := corev1.ResourceList{corev1.ResourceRequestsCPU: resource.MustParse("100m")}
	lingering := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ns, Name: "lingering", Labels: map[string]string{v1alpha1.AppLabel: "other"}, Finalizers: []string{"example.com/slow-node"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "code", Image: "code", Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: room[corev1.ResourceRequestsCPU]},
		}}}},
	}
	Expect(kit.Client.Create(ctx, lingering)).To(Succeed())
	Expect(kit.Client.Delete(ctx, lingering)).To(Succeed())
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "small"}, Spec: corev1.ResourceQuotaSpec{Hard: room}}
	Expect(kit.Client.Create(ctx, quota)).To(Succeed())
	Eventually(func(g Gomega) {
		g.Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(quota), quota)).To(Succeed())
		g.Expect(quota.Status.Used).To(HaveKeyWithValue(corev1.ResourceRequestsCPU, resource.MustParse("0")))
	}).Should(Succeed())
	awaitQuiet()
	app := createApp("hello")
	Expect(app.awaitReason(v1alpha1.ReasonQuotaExceeded)).To(ContainSubstring("app other holds 100m"))
	awaitQuiet()

	patch(lingering, func() { lingering.Finalizers = nil })
	app.awaitReady()
})

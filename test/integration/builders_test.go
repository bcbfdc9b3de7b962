package integration

import (
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/test/testkit/simulator"
)

// enforceQuota bounds one resource, and returns a function that sets another bound.
func enforceQuota(name corev1.ResourceName, bound string) (raise func(string)) {
	GinkgoHelper()
	object := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "small"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{name: resource.MustParse(bound)}},
	}
	Expect(kit.Client.Create(ctx, object)).To(Succeed())
	Eventually(polling(object)).Should(HaveField("Status.Used", HaveKey(name)))
	awaitQuiet()
	return func(bound string) { patch(object, func() { object.Spec.Hard[name] = resource.MustParse(bound) }) }
}

var _ = Describe("A build with a large output, under a tenant's LimitRange,", func() {
	BeforeEach(func() {
		Expect(kit.Client.Create(ctx, &corev1.LimitRange{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "defaults"},
			Spec:       corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{quota.ContainerDefaults()}},
		})).To(Succeed())
	})
	buildNeeding := func(mebibytes int64) testApp {
		return draftApp("hello", builtRelease("v1")).scriptBuild("", simulator.Build{FetcherMemory: mebibytes << 20}).create()
	}

	It("succeeds at the first attempt", func() {
		Expect(buildNeeding(1024).awaitReady().builds()).To(Equal(1))
	})

	It("runs in the room that there is, and waits for the fetcher's full size once that was too little", func() {
		raise := enforceQuota(corev1.ResourceLimitsMemory, "2Gi")
		app := buildNeeding(1024)
		Eventually(asTimePasses(app.status)).Should(HaveField("Conditions", ContainElement(And(
			HaveField("Reason", v1alpha1.ReasonQuotaExceeded),
			HaveField("Message", And(ContainSubstring("ran out of memory at 640Mi"), ContainSubstring("needs 2304Mi, but 2Gi of 2Gi is free")))))))
		kit.Clock.Step(time.Minute)
		Consistently(app.builds).Should(Equal(1))

		raise("2304Mi")
		Expect(app.awaitReady().builds()).To(Equal(2))
	})

	It("fails at once, and names the limit, if even the full size is too little", func() {
		app := buildNeeding(4096)
		Expect(app.awaitReason(v1alpha1.ReasonBuildFailed)).To(And(ContainSubstring("fetcher ran out of memory"), ContainSubstring("255 MiB")))
		Expect(app.builds()).To(Equal(1))
	})
})

var _ = It("An update that a quota on Deployments has no room for says so before it makes anything", func() {
	app := deployApp("hello")
	raise := enforceQuota("count/deployments.apps", "3")
	Expect(app.edit(release("v2")).awaitReason(v1alpha1.ReasonQuotaExceeded)).To(ContainSubstring("count/deployments.apps: needs 2, but 1 of 3 is free"))
	Expect(app.functions()).To(HaveLen(1))
	raise("4")
	app.awaitReady().expectAllFrom("v2")
})

var _ = It("A build's output that has come back from a backup without its status is used again", func() {
	app := deployApp("hello", builtRelease("v1"))
	whileOperatorIsDown(func() {
		output := &builtOutputs()[0]
		Expect(kit.Client.Delete(ctx, output)).To(Succeed())
		output.ResourceVersion, output.UID, output.Status = "", "", fv1.PackageStatus{}
		Expect(kit.Client.Create(ctx, output)).To(Succeed())
	})
	app.edit(versioned("v2")).awaitReady().expectAllFrom("v2")
	Expect(app.builds()).To(Equal(1))
})

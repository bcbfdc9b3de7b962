package e2e

import (
	"fmt"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// withBlob is an app whose build adds a file that does not compress, and which answers with that file's size.
func withBlob(mebibytes int) []Option {
	const code = "import os\n\ndef main():\n    return str(os.path.getsize(os.path.join(os.path.dirname(__file__), 'blob')))\n"
	return []Option{
		Files("python", map[string]v1alpha1.FileText{"main.py": code}),
		buildCommand(fmt.Sprintf("head -c %d /dev/urandom > blob", mebibytes<<20)),
	}
}

var _ = Describe("A large build", Label("builds"), func() {
	DescribeTable("is stored and served in a default tenant",
		func(mebibytes int) {
			tenant := NewTenant("large", v1alpha1.FunctionTenantSpec{}).WaitReady()
			app := Deploy(tenant.Name, "hello", withBlob(mebibytes)...)
			GinkgoWriter.Println("built in", app.Status().Stable.Build.Elapsed)
			Expect(app.Call()).To(Say(strconv.Itoa(mebibytes << 20)))
			Expect(app.Pods()).To(HaveEach(HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero())))))
		},
		Entry("with 30 MiB", 30),
		Entry("near the limit", Label("extended"), 250),
	)

	It("names the fetcher's memory where the quota has too little for it", Label("extended"), func() {
		By("first giving another builder the full size, which Fission then keeps as its default")
		Deploy(NewNamespace("roomy"), "hello", withBlob(1)...)

		tenant := NewTenant("tight", v1alpha1.FunctionTenantSpec{Quota: Quota("limits.memory", "1152Mi")}).WaitReady()
		app := NewApp(tenant.Name, "hello", withBlob(60)...)
		app.WaitFor(HaveField("Conditions", ContainElement(And(
			HaveField("Reason", v1alpha1.ReasonQuotaExceeded),
			HaveField("Message", And(ContainSubstring("fetcher ran out of memory at 128Mi"), ContainSubstring("needs 2304Mi")))))))

		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Quota = Quota("limits.memory", "2304Mi") })
		app.WaitReady()
	})

	It("names the limit when its output is above it", Label("extended"), func() {
		tenant := NewTenant("too-large", v1alpha1.FunctionTenantSpec{}).WaitReady()
		Expect(buildFailure(NewApp(tenant.Name, "hello", withBlob(260)...)).Message).To(ContainSubstring("at most 255 MiB"))
	})
})

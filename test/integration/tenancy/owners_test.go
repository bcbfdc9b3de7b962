package tenancy

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/internal/cli"
)

// installOwnerRoles creates the ClusterRoles that are shipped for owners, until the spec ends.
func installOwnerRoles() {
	GinkgoHelper()
	shipped, err := os.ReadFile("../../../config/tenants/owner_roles.yaml")
	Expect(err).NotTo(HaveOccurred())
	for document := range strings.SplitSeq(string(shipped), "\n---\n") {
		role := &rbacv1.ClusterRole{}
		Expect(yaml.UnmarshalStrict([]byte(document), role)).To(Succeed())
		role.Name = "functionapp-" + role.Name // As config/default names it.
		create(role)
		DeferCleanup(kit.Client.Delete, ctx, role)
	}
}

// fnappAs runs the kubectl plugin as a user, and returns all that it printed.
func fnappAs(user, line string) (printed string, exitCode int) {
	GinkgoHelper()
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(kubeconfig, kit.Environment.KubeConfig, 0o600)).To(Succeed())
	var out strings.Builder
	args := append([]string{"kubectl-fnapp", "--kubeconfig", kubeconfig, "--as", user}, strings.Fields(line)...)
	exitCode = cli.Run(ctx, args, genericiooptions.IOStreams{In: strings.NewReader(""), Out: &out, ErrOut: &out})
	return out.String(), exitCode
}

var _ = It("The kubectl plugin shows owners their tenant, and tells them what they may not do", func() {
	installOwnerRoles()
	own := readyTenant(`{owners: [{kind: User, name: ada}], quota: {pods: 10}, expiry: {after: 100h}}`).Name
	other := readyTenant(`{}`).Name

	Eventually(func() string {
		printed, _ := fnappAs("ada", "tenants "+own)
		return printed
	}, "10s").Should(MatchRegexp(own + ` +- +in 4d\dh +- +.*pods 0/10`))
	Expect(fnappAs("ada", "tenants -o yaml "+own)).To(And(ContainSubstring("name: "+own), ContainSubstring("expiresAt:")))

	for line, want := range map[string]string{
		"tenants":                  "name one that you own: kubectl fnapp tenants NAME",
		"tenants " + other:         "ask a cluster administrator to add you to its spec.owners",
		"renew " + own:             "you (ada) lack the right to patch namespaces in namespace " + own + "; ask a cluster administrator",
		"status hello -n " + other: "you (ada) lack the right to get functionapps.functionapp.dev in namespace " + other,
		"cleanup plan":             "across the cluster; ask a cluster administrator",
	} {
		printed, exitCode := fnappAs("ada", line)
		Expect(printed).To(And(ContainSubstring(want), Not(ContainSubstring("forbidden"))), line)
		Expect(exitCode).To(Equal(1), line)
	}
})

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	rbacv1 "k8s.io/api/rbac/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("A folder, in the hands of a tenant's owner", Label("plugin"), Ordered, func() {
	var tenant Tenant
	var folder string
	asOwner := func(args ...string) []string {
		return slices.Concat([]string{"fnapp"}, args, []string{"--namespace=" + tenant.Name, "--as=e2e-owner"})
	}
	write := func(name, content string) {
		GinkgoHelper()
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644)).To(Succeed())
	}
	// The code is as a Windows editor saves it.
	release := func(version string) {
		write("main.py", "\ufeffimport os\r\nfrom flask import request\r\n\r\ndef main():\r\n"+
			"    print('called "+version+"', flush=True)\r\n"+
			"    here = os.path.dirname(__file__)\r\n"+
			"    logo = open(os.path.join(here, 'img', 'a logo.png'), 'rb').read().hex()\r\n"+
			"    return f\"{logo} {os.path.exists(here + '/.env')} {request.headers.get('Authorization')} {request.get_data(as_text=True)}\"\r\n")
	}

	BeforeAll(func() {
		spec := fourCPUs()
		spec.Owners = []v1alpha1.Owner{{Kind: rbacv1.UserKind, Name: "e2e-owner"}}
		spec.Hosts = []string{"*.example.com"}
		tenant, folder = NewTenant("folder", spec).WaitReady(), filepath.Join(GinkgoT().TempDir(), "Hello")
		release("v1")
		write("img/a logo.png", "\x89\r\n\x00")
		write(".env", "PASSWORD=1")
		write("functionapp.yaml", "spec: {route: {host: "+tenant.Name+".example.com}}")
		Expect(Kubectl(asOwner("deploy", folder)...)).To(ContainSubstring("functionapp/hello created"))
	})

	It("is called on its host, with a token", func() {
		Expect(Kubectl(asOwner("invoke", "hello", "--router-url="+RouterURL, "--data=ping", "--router-token=jwt")...)).To(Equal("890d0a00 False Bearer jwt ping"))
	})

	It("is called through a port-forward once the owner has the rights that the refusal names", func() {
		invoke := asOwner("invoke", "hello", "--port-forward", "--data=@-", "--router-token=jwt")
		refusal, err := TryKubectl("ping", invoke...)
		Expect(err).To(HaveOccurred())
		Expect(refusal).To(ContainSubstring("you lack the right to list pods and to create pods/portforward in namespace fission"))

		role := &rbacv1.Role{ObjectMeta: Named(FissionNamespace, tenant.Name), Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}},
			{APIGroups: []string{""}, Resources: []string{"pods/portforward"}, Verbs: []string{"create"}},
		}}
		binding := &rbacv1.RoleBinding{
			ObjectMeta: role.ObjectMeta, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role.Name}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "e2e-owner"}},
		}
		Create(role)
		DeferCleanup(func() error { return K8s.Delete(Ctx, role) })
		Create(binding)
		DeferCleanup(func() error { return K8s.Delete(Ctx, binding) })
		Eventually(func() (string, error) { return TryKubectl("ping", invoke...) }).Should(Equal("890d0a00 False Bearer jwt ping"))
	})

	It("has its log followed through a rollout", func() {
		Expect(Kubectl(asOwner("logs", "hello")...)).To(MatchRegexp(`(?m)^called v1$`))
		following, err := gexec.Start(exec.Command("kubectl", asOwner("logs", "hello", "--follow")...), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { following.Kill().Wait() })
		Eventually(following).Should(gbytes.Say(`\] called v1`))

		release("v2")
		Kubectl(asOwner("deploy", folder)...)
		Kubectl(asOwner("invoke", "hello", "--router-url="+RouterURL)...)
		Eventually(following).Should(gbytes.Say(`\[%s \w{5}\] called v2`, App{Namespace: tenant.Name, Name: "hello"}.Status().Stable.Revision))
		Expect(Kubectl(asOwner("logs", "hello", "--revision=stable")...)).To(And(ContainSubstring("called v2"), Not(ContainSubstring("called v1"))))
		Expect(following.Interrupt().Wait(WaitTimeout)).To(gexec.Exit(0))
	})
})

var _ = It("A folder in any language is deployed as Windows saves it, called, and its log read", Label("plugin", "extended"), func() {
	namespace := "--namespace=" + NewNamespace("folders")
	for _, c := range languageCases {
		folder := filepath.Join(GinkgoT().TempDir(), c.language)
		Expect(os.CopyFS(folder, os.DirFS(filepath.Join("testdata/languages", c.language)))).To(Succeed())
		for name, text := range BuildApp("", "", c.code(strings.Clone)).Spec.Code.Files {
			Expect(os.WriteFile(filepath.Join(folder, name), []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o644)).To(Succeed())
		}
		Expect(os.WriteFile(filepath.Join(folder, "logo.png"), []byte("\x89\x00"), 0o644)).To(Succeed())
		Kubectl("fnapp", "deploy", folder, namespace, "--wait=false")
	}
	for _, c := range languageCases {
		Kubectl("fnapp", "status", c.language, namespace, "--watch")
		Expect(Kubectl("fnapp", "invoke", c.language, namespace, "--port-forward", "--query=name=Ada")).To(Equal("Hello, Ada, from v1"))
		failure, _ := TryKubectl("", "fnapp", "invoke", c.language, namespace, "--port-forward", "--query=do=fail")
		Expect(failure).To(ContainSubstring("answered 500"))
		Eventually(Kubectl).WithArguments("fnapp", "logs", c.language, namespace).Should(ContainSubstring("out of cheese"))
	}
})

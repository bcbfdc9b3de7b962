package tenancy

import (
	"context"
	"os"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/release"
	"functionapp.dev/operator/internal/manager"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func configOf(user string) *rest.Config {
	config := rest.CopyConfig(kit.Config)
	config.Impersonate.UserName = user
	return config
}

func clientOf(user string) client.Client {
	GinkgoHelper()
	c, err := client.New(configOf(user), client.Options{Scheme: kit.Client.Scheme(), Mapper: kit.Client.RESTMapper()})
	Expect(err).NotTo(HaveOccurred())
	return c
}

// userWith returns a new user, once they have these rights everywhere.
func userWith(rules ...rbacv1.PolicyRule) string {
	GinkgoHelper()
	name := unique("user")
	create(&rbacv1.ClusterRole{ObjectMeta: named("", name), Rules: rules})
	create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: named("", name), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	})
	Eventually(func() (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: name, ResourceAttributes: &authorizationv1.ResourceAttributes{Group: rules[0].APIGroups[0], Resource: rules[0].Resources[0], Verb: rules[0].Verbs[0]},
		}}
		err := kit.Client.Create(ctx, review)
		return review.Status.Allowed, err
	}).Should(BeTrue())
	return name
}

func rightTo(group string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: []string{"*"}}
}

func operatorsRules() []rbacv1.PolicyRule {
	GinkgoHelper()
	content, err := os.ReadFile("../../../config/rbac/role.yaml")
	Expect(err).NotTo(HaveOccurred())
	var role rbacv1.ClusterRole
	Expect(yaml.Unmarshal(content, &role)).To(Succeed())
	return role.Rules
}

// runOperatorAs replaces the kit's operator, which is an administrator, until the spec ends.
func runOperatorAs(user string) {
	GinkgoHelper()
	options := manager.DefaultOptions()
	options.GuardImage = "operator"
	options.Namespace, options.FissionNamespace, options.Clock, options.Dial = testkit.OperatorNamespace, simulator.Namespace, kit.Clock, kit.Fission.Dial
	operator, err := manager.New(configOf(user), options)
	Expect(err).NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	ended := make(chan error)
	go func() { ended <- operator.Start(running) }()
	DeferCleanup(func() {
		stop()
		Expect(<-ended).To(Succeed())
	})
}

var _ = Describe("The policy on who writes the operator's kinds", func() {
	const policyName = "functionapp-writers"
	var (
		policy  = &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: named("", policyName)}
		binding = &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: named("", policyName)}
		// OLM adds this to admin, and a part of it to edit.
		fromOLM   = rightTo(v1alpha1.GroupVersion.Group, "functionapps", "functionrevisions", "functiontenants", "namespacecleanuppolicies")
		beRefused = And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring(policyName)))
	)
	tryTenant := func(c client.Client) error {
		return c.Create(ctx, parsed("FunctionTenant", unique("team"), `{}`), client.DryRunAll)
	}
	// The API server takes a moment to enforce a new policy.
	editorUnderOLM := func(more ...rbacv1.PolicyRule) client.Client {
		GinkgoHelper()
		editor := clientOf(userWith(append(more, fromOLM)...))
		Eventually(tryTenant).WithArguments(editor).Should(beRefused)
		return editor
	}
	appWithRevision := func() (*v1alpha1.FunctionApp, *v1alpha1.FunctionRevision) {
		GinkgoHelper()
		app := deploy(readyTenant(`{}`).Name)
		var revisions v1alpha1.FunctionRevisionList
		Expect(kit.Client.List(ctx, &revisions, client.InNamespace(app.Namespace))).To(Succeed())
		return app, &revisions.Items[0]
	}
	tryLabel := func(c client.Client, object client.Object) error {
		return c.Patch(ctx, object.DeepCopyObject().(client.Object), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`)), client.DryRunAll)
	}
	withoutOperatorOrPolicy := func() {
		GinkgoHelper()
		Eventually(current(binding)).ShouldNot(BeNil())
		Expect(kit.StopOperator()).To(Succeed())
		DeferCleanup(func() {
			Expect(kit.StartOperator()).To(Succeed())
			Eventually(current(binding)).ShouldNot(BeNil())
			editorUnderOLM()
		})
		Expect(kit.Client.Delete(ctx, policy)).To(Succeed())
		Expect(kit.Client.Delete(ctx, binding)).To(Succeed())
	}

	It("takes back what OLM gives to editors, and leaves them their apps", func() {
		editor := editorUnderOLM()
		app, revision := appWithRevision()
		forged := &v1alpha1.FunctionRevision{ObjectMeta: named(app.Namespace, "forged"), Spec: revision.Spec}
		Expect(editor.Create(ctx, forged)).To(beRefused)
		Expect(tryLabel(editor, revision)).To(beRefused)
		Expect(editor.Delete(ctx, revision)).To(beRefused)
		Expect(editor.DeleteAllOf(ctx, revision, client.InNamespace(app.Namespace))).To(beRefused)
		Expect(editor.Delete(ctx, &v1alpha1.FunctionTenant{ObjectMeta: named("", app.Namespace)})).To(beRefused)
		Expect(editor.Create(ctx, parsed("NamespaceCleanupPolicy", "all", `{match: {namePrefixes: [none-]}, expiry: {after: 1h}}`))).To(beRefused)
		Expect(tryLabel(editor, app)).To(Succeed())
	})

	It("lets Kubernetes' controllers, those who were given tenants, and a release through", func() {
		releaser := editorUnderOLM(rightTo("fission.io", "*"), rightTo("", "secrets"))
		app, revision := appWithRevision()
		collector := clientOf("system:serviceaccount:kube-system:generic-garbage-collector")
		Expect(tryLabel(collector, revision)).To(Succeed())
		Expect(collector.Delete(ctx, revision, client.DryRunAll)).To(Succeed())
		Expect(clientOf("system:serviceaccount:kube-system:namespace-controller").
			DeleteAllOf(ctx, revision, client.InNamespace(app.Namespace), client.DryRunAll)).To(Succeed())

		Expect(tryTenant(clientOf(userWith(rightTo(v1alpha1.GroupVersion.Group, "functiontenants"))))).To(Succeed())
		Expect(tryTenant(clientOf(userWith(fromOLM, rightTo(v1alpha1.GroupVersion.Group, "functiontenants/status"))))).To(Succeed())

		Expect(release.Begin(ctx, releaser, app)).To(Succeed())
		Expect(release.Finish(ctx, releaser, app)).To(Succeed())
		waitGone(revision)
	})

	It("is made and mended with the operator's own role, belongs to the CRD, and is otherwise left alone", func() {
		withoutOperatorOrPolicy()
		operator := userWith(operatorsRules()...)
		runOperatorAs(operator)
		ownedByCRD := HaveField("OwnerReferences", ConsistOf(HaveField("Name", "functionrevisions.functionapp.dev")))
		Eventually(current(policy)).Should(ownedByCRD)
		Eventually(current(binding)).Should(ownedByCRD)
		editorUnderOLM()
		deploy(readyTenant(`{}`).Name)

		another := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: named("", "another"), Spec: read(policy).Spec}
		Expect(clientOf(operator).Create(ctx, another)).To(MatchError(apierrors.IsForbidden, "IsForbidden"))

		untouched := read(policy).ResourceVersion
		patch(binding.DeepCopy(), `{metadata: {ownerReferences: null}, spec: {validationActions: [Audit]}}`)
		Eventually(whileTimePasses(binding)).Should(And(ownedByCRD, HaveField("Spec.ValidationActions", ConsistOf(admissionv1.Deny))))
		Expect(read(policy).ResourceVersion).To(Equal(untouched))
	})

	It("is not written by an operator that finds it in place", func() {
		editorUnderOLM()
		before := len(kit.Writes())
		Expect(kit.RestartOperator()).To(Succeed())
		readyTenant(`{}`)
		Expect(kit.Writes()[before:]).NotTo(ContainElement(HaveField("Name", policyName)))
	})

	It("does not stop an operator that may not write it, which logs why", func() {
		withoutOperatorOrPolicy()
		log := gbytes.NewBuffer()
		GinkgoWriter.TeeTo(log)
		DeferCleanup(GinkgoWriter.ClearTeeWriters)
		runOperatorAs(userWith(slices.DeleteFunc(operatorsRules(), func(rule rbacv1.PolicyRule) bool {
			return rule.APIGroups[0] == admissionv1.GroupName
		})...))
		Eventually(log).Should(gbytes.Say("Cannot keep the admission policy.*forbidden"))
		deploy(readyTenant(`{}`).Name)
	})
})

package e2e

import (
	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	tenantcontroller "functionapp.dev/operator/internal/controller/tenant"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("A tenant's owner", Label("tenants"), Ordered, ContinueOnFailure, func() {
	var (
		tenant Tenant
		owner  client.Client
		app    App
	)
	forbidden := MatchError(apierrors.IsForbidden, "IsForbidden")
	relabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"edited": "true"}}}`))

	BeforeAll(func() {
		spec := fourCPUs()
		spec.Owners = []v1alpha1.Owner{{Kind: rbacv1.GroupKind, Name: "e2e-owners"}}
		tenant = NewTenant("owned", spec).WaitReady()
		config := rest.CopyConfig(Config)
		config.Impersonate = rest.ImpersonationConfig{UserName: "e2e-owner", Groups: []string{"e2e-owners"}}
		var err error
		owner, err = client.New(config, client.Options{Scheme: K8s.Scheme()})
		Expect(err).NotTo(HaveOccurred())

		app = App{Namespace: tenant.Name, Name: "hello"}
		Expect(owner.Create(Ctx, BuildApp(app.Namespace, app.Name, PythonSaying("v1", 0)))).To(Succeed())
		app.WaitReady()
	})

	It("manages apps, ConfigMaps and Secrets", func() {
		for _, object := range []client.Object{
			BuildApp(tenant.Name, "mine", PythonSaying("mine", 0)),
			&corev1.ConfigMap{ObjectMeta: Named(tenant.Name, "mine")},
			&corev1.Secret{ObjectMeta: Named(tenant.Name, "mine")},
		} {
			Expect(owner.Create(Ctx, object)).To(Succeed())
			Expect(owner.Get(Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
			Expect(owner.Patch(Ctx, object, relabel)).To(Succeed())
			Expect(owner.Delete(Ctx, object)).To(Succeed())
		}
	})

	It("reads revisions, logs, events and the quota, also with the plugin", func() {
		for _, args := range [][]string{
			{"get", "functionrevisions,events,resourcequotas"},
			{"get", "namespace", tenant.Name},
			{"logs", app.Pods()[0].Name, "--all-containers"},
			{"fnapp", "status", app.Name},
		} {
			Kubectl(append(args, "--namespace="+tenant.Name, "--as=e2e-owner", "--as-group=e2e-owners")...)
		}
	})

	It("cannot write Fission's objects, revisions, the quota, the namespace or the tenant", func() {
		objects := Objects([]client.ObjectList{
			&fissionv1.EnvironmentList{}, &fissionv1.PackageList{}, &fissionv1.FunctionList{}, &fissionv1.HTTPTriggerList{},
			&v1alpha1.FunctionRevisionList{}, &corev1.PodList{},
		}, app.Owned()...)
		objects = append(objects, tenant.Namespace(), tenant.Object(),
			&corev1.ResourceQuota{ObjectMeta: Named(tenant.Name, tenantcontroller.ObjectName)},
			&corev1.LimitRange{ObjectMeta: Named(tenant.Name, tenantcontroller.ObjectName)},
			&rbacv1.RoleBinding{ObjectMeta: Named(tenant.Name, tenantcontroller.OwnerRole)})
		Expect(len(objects)).To(BeNumerically(">=", 11))
		for _, object := range objects {
			Expect(owner.Create(Ctx, object, client.DryRunAll)).To(forbidden, "creating a %T", object)
			Expect(owner.Patch(Ctx, object, relabel, client.DryRunAll)).To(forbidden, "editing a %T", object)
			Expect(owner.Delete(Ctx, object, client.DryRunAll)).To(forbidden, "deleting a %T", object)
		}
		Expect(owner.Status().Patch(Ctx, app.Object(), relabel, client.DryRunAll)).To(forbidden)
	})

	It("has no rights in another tenant", func() {
		other := NewTenant("other", v1alpha1.FunctionTenantSpec{}).WaitReady()
		Expect(owner.List(Ctx, &corev1.ConfigMapList{}, client.InNamespace(other.Name))).To(forbidden)
		Expect(owner.Create(Ctx, BuildApp(other.Name, "guest", PythonSaying("guest", 0)))).To(forbidden)
	})

	It("cannot write Fission's Secrets or ask for a service account's token", func() {
		keys := &corev1.Secret{ObjectMeta: Named(tenant.Name, fissionv1.TenantAuthKeysSecret)}
		belongsToFission := MatchError(ContainSubstring("belong to Fission"))
		Expect(owner.Patch(Ctx, keys, relabel, client.DryRunAll)).To(belongsToFission)
		Expect(owner.Delete(Ctx, keys, client.DryRunAll)).To(belongsToFission)
		Expect(owner.Create(Ctx, &corev1.Secret{ObjectMeta: Named(tenant.Name, "fission-internal-auth")}, client.DryRunAll)).To(belongsToFission)
		Expect(K8s.Delete(Ctx, keys, client.DryRunAll)).To(Succeed(), "an administrator can")

		token := &corev1.Secret{ObjectMeta: Named(tenant.Name, "token"), Type: corev1.SecretTypeServiceAccountToken}
		token.Annotations = map[string]string{corev1.ServiceAccountNameKey: "default"}
		Expect(owner.Create(Ctx, token, client.DryRunAll)).To(MatchError(ContainSubstring("cannot write service-account tokens")))
	})

	It("cannot name one of Fission's Secrets in an app", func() {
		refused := App{Namespace: tenant.Name, Name: "refused"}
		err := owner.Create(Ctx, BuildApp(refused.Namespace, refused.Name, PythonSaying("v1", 0), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Secrets = []v1alpha1.ObjectName{fissionv1.TenantAuthKeysSecret}
		}))
		if err != nil { // The webhook, where it is installed, says so first.
			Expect(err).To(MatchError(ContainSubstring(fissionv1.TenantAuthKeysSecret)))
			return
		}
		Expect(ReadyMessage(refused.WaitReason(v1alpha1.ReasonInvalidSettings))).To(ContainSubstring(fissionv1.TenantAuthKeysSecret))
		Expect(refused.Functions()).To(BeEmpty())
	})
})

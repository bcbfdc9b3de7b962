package e2e

import (
	"fmt"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

func fourCPUs() v1alpha1.FunctionTenantSpec {
	return v1alpha1.FunctionTenantSpec{Quota: Quota("limits.cpu", "4", "limits.memory", "8Gi")}
}

var _ = Describe("Tenants", Label("tenants"), func() {
	It("come ten at once, serve at the first call and expire, while another loses no call", Label("extended"), Serial, func() {
		busy := Deploy(NewTenant("busy", fourCPUs()).WaitReady().Name, "app", PythonSaying("busy", 0))
		pod := busy.Pods()[0]
		traffic := busy.StartTraffic(4, gentlePause)

		var tenants []Tenant
		for range 10 {
			tenants = append(tenants, NewTenant("ten", fourCPUs()))
		}
		var apps []App
		for _, tenant := range tenants {
			apps = append(apps, NewApp(tenant.WaitReady().Name, "app", PythonSaying(tenant.Name, 0)))
		}
		for _, app := range apps {
			app.WaitReady()
			Expect(app.Post("ping")).To(Say(app.Namespace))
			Expect(app.Status().InstancesStarted).To(BeEquivalentTo(1))
			Expect(app.Events()).NotTo(ContainElement(HaveField("Type", corev1.EventTypeWarning)))
		}

		for _, tenant := range tenants {
			tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Expiry = &v1alpha1.Expiry{After: "1s"} })
		}
		for _, tenant := range tenants {
			WaitGone(tenant.Namespace())
		}
		traffic.ExpectNoLoss()
		Expect(busy.Pods()).To(ConsistOf(And(
			HaveField("UID", pod.UID), HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero()))))))
	})

	It("hold an update that does not fit, say why, and finish it once the quota is raised", func() {
		tenant := NewTenant("quota", v1alpha1.FunctionTenantSpec{Quota: Quota("limits.cpu", "1", "requests.cpu", "1")}).WaitReady()
		app := Deploy(tenant.Name, "shop", PythonSaying("v1", 0))
		// The guard's init container adds nothing, although the tenant's LimitRange would give it more than this.
		tenant.WaitFor(HaveField("Used", And(
			HaveKeyWithValue(corev1.ResourceLimitsCPU, WithTransform(amount, Equal("550m"))),
			HaveKeyWithValue(corev1.ResourceRequestsCPU, WithTransform(amount, Equal("35m"))))))
		Expect(Kubectl("fnapp", "tenants")).To(MatchRegexp(tenant.Name + ` +Ready .*550m/1`))
		traffic := app.StartTraffic(2, gentlePause)

		blocked := app.Edit(PythonSaying("v2", 0)).WaitReason(v1alpha1.ReasonQuotaExceeded)
		Expect(ReadyMessage(blocked)).To(ContainSubstring("limits.cpu: needs 550m, but 450m of 1 is free (app shop holds 550m)"))
		Expect(traffic.Next(20)).To(HaveEach(Say("v1")))

		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Quota = Quota("limits.cpu", "1100m") })
		app.WaitReady()
		Expect(traffic.Next(5)).To(HaveEach(Say("v2")))

		By("giving up the warm revision to make room for the next")
		app.Edit(PythonSaying("v3", 0)).WaitReady()
		Expect(traffic.Next(5)).To(HaveEach(Say("v3")))
		traffic.ExpectNoLoss()
	})

	It("count the objects that Fission makes for a revision, and name a quota that has no room for more", func() {
		objects := func(services, deployments string) corev1.ResourceList {
			return Quota("services", services, "count/deployments.apps", deployments, "count/replicasets.apps", deployments)
		}
		tenant := NewTenant("objects", v1alpha1.FunctionTenantSpec{Quota: objects("1", "3")}).WaitReady()
		app := Deploy(tenant.Name, "shop", PythonSaying("v1", 0))
		Expect(ReadyMessage(app.Edit(PythonSaying("v2", 0)).WaitReason(v1alpha1.ReasonQuotaExceeded))).To(ContainSubstring(
			"count/deployments.apps: needs 2, but 1 of 3 is free (app shop holds 2). " +
				"count/replicasets.apps: needs 2, but 1 of 3 is free (app shop holds 2). services: needs 1, but 0 of 1 is free (app shop holds 1)"))

		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Quota = objects("2", "4") })
		app.WaitReady()
		Expect(app.Post("ping")).To(Say("v2"))
	})

	It("admit pods that state no resources, as Fission's builders do, and hold the limit on apps", func() {
		spec := fourCPUs()
		spec.Quota["count/functionapps.functionapp.dev"] = resource.MustParse("3")
		tenant := NewTenant("limits", spec).WaitReady()

		builder := &corev1.Pod{ObjectMeta: Named(tenant.Name, "builder"), Spec: corev1.PodSpec{
			ServiceAccountName: "fission-builder",
			Containers:         []corev1.Container{{Name: "builder", Image: "builder"}, {Name: "fetcher", Image: "fetcher"}},
		}}
		Expect(K8s.Create(Ctx, builder, client.DryRunAll)).To(Succeed())

		outcomes := make([]string, 8)
		var creators sync.WaitGroup
		for i := range outcomes {
			// The ConfigMap does not exist, so these apps count but start no pod.
			app := BuildApp(tenant.Name, fmt.Sprint("app-", i), func(spec *v1alpha1.FunctionAppSpec) {
				spec.Language, spec.Code.ConfigMapRef = "python", &v1alpha1.ConfigMapCode{Name: "absent"}
			})
			creators.Go(func() { outcomes[i] = fmt.Sprint(K8s.Create(Ctx, app)) })
		}
		creators.Wait()
		Expect(List(&v1alpha1.FunctionAppList{}, client.InNamespace(tenant.Name)).Items).To(HaveLen(3))
		Expect(strings.Count(strings.Join(outcomes, "\n"), "limited: count/functionapps.functionapp.dev=3")).To(Equal(5), "%q", outcomes)
	})

	It("leave a permanent namespace when they are deleted, and take it back", func() {
		spec := fourCPUs()
		spec.DeletionPolicy = v1alpha1.RetainNamespace
		tenant := NewTenant("retained", spec).WaitReady()
		DeferCleanup(K8s.Delete, Ctx, tenant.Namespace())
		unrelated := &corev1.ConfigMap{ObjectMeta: Named(tenant.Name, "unrelated")}
		Create(unrelated)

		Expect(K8s.Delete(Ctx, tenant.Object())).To(Succeed())
		again := tenant.Object()
		again.Spec = spec
		Create(again)
		tenant.WaitReady()
		Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(unrelated), unrelated)).To(Succeed())
	})

	It("cannot take or shadow each other's routes", func() {
		shared, host := "/"+UniqueName("path"), UniqueName("host")+".example.com"
		first := NewTenant("first", v1alpha1.FunctionTenantSpec{PathPrefixes: []string{shared}}).WaitReady()
		second := NewTenant("second", v1alpha1.FunctionTenantSpec{PathPrefixes: []string{shared}, Hosts: []string{host}}).WaitReady()
		held := shared + "/cart"
		Deploy(first.Name, "shop", PythonSaying("first", 0), Route(v1alpha1.Route{Path: held}))

		for i, attempt := range []struct {
			route  v1alpha1.Route
			reason string
		}{
			{v1alpha1.Route{Path: "/" + first.Name + "/other"}, v1alpha1.ReasonRouteNotAllowed},
			{v1alpha1.Route{Path: "/" + first.Name + "/other", Host: host}, v1alpha1.ReasonRouteNotAllowed},
			{v1alpha1.Route{Path: "/not-granted"}, v1alpha1.ReasonRouteNotAllowed},
			{v1alpha1.Route{Path: held, Host: "not-granted.example.com"}, v1alpha1.ReasonRouteNotAllowed},
			{v1alpha1.Route{Path: held}, v1alpha1.ReasonRouteConflict},
			{v1alpha1.Route{Path: held, Host: host}, v1alpha1.ReasonRouteConflict},
			{v1alpha1.Route{Path: shared, Prefix: new(true)}, v1alpha1.ReasonRouteConflict},
		} {
			NewApp(second.Name, fmt.Sprint("attempt-", i), PythonSaying("second", 0), Route(attempt.route)).WaitReason(attempt.reason)
		}
		Expect(Call(load.Request{URL: RouterURL + held})).To(Say("first"))
		Expect(Call(load.Request{URL: RouterURL + held, Host: host})).To(Say("first"))
	})
})

func amount(quantity resource.Quantity) string { return quantity.String() }

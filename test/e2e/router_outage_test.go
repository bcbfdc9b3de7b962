package e2e

import (
	"encoding/base64"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// These specs share one outage of Fission's routers, which come back with authentication on.
var _ = Describe("An outage of Fission's routers", Serial, Ordered, Label("outages"), func() {
	var (
		app          App
		tenant       Tenant
		startRouters func()
	)

	BeforeAll(func() {
		tenant = NewTenant("unread", v1alpha1.FunctionTenantSpec{}).WaitReady()
		app = Deploy(NewNamespace("auth"), "hello", PythonSaying("one", 0), Route(v1alpha1.Route{Methods: []v1alpha1.Method{http.MethodPost}}))
		startRouters = stopFissionPart("router")
		requireTokens()
	})

	It("keeps an idle tenant from expiring for as long as it lasts", Label("tenants"), func() {
		tenant.Edit(expireWhenIdle()).WaitFor(HaveField("Conditions", ContainElement(HaveField("Message", ContainSubstring("cannot be read")))))
		Consistently(tenant.Status, 2*idleFor).Should(notExpired())
		startRouters()
		tenant.WaitFor(HaveField("Phase", v1alpha1.TenantExpired))
	})

	It("ends with authentication on, after which rollouts lose no call and only calls with a token get through", Label("authentication"), func() {
		startRouters()
		// The Service gets its endpoints a moment after the routers are ready.
		var token string
		Eventually(func() (err error) {
			token, err = fission.Login(Ctx, K8s, FissionNamespace, http.DefaultClient, RouterURL)
			return err
		}).Should(Succeed())
		call := func(method, url, token string) load.Request {
			return load.Request{Method: method, URL: url, Header: http.Header{"Authorization": {"Bearer " + token}}}
		}
		signed := call(http.MethodPost, app.URL(), token)
		Eventually(Call).WithArguments(signed).Should(Say("one"))

		traffic := Traffic{Run: load.Start(signed, load.Options{Clients: 4, Pause: gentlePause})}
		DeferCleanup(func() { traffic.Stop() })
		traffic.Next(4)
		app.Edit(PythonSaying("two", 0)).WaitReady()
		Expect(traffic.Next(20)).To(HaveEach(Say("two")))
		Expect(traffic.ExpectNoLoss().Bodies()).To(HaveKey("one"))

		Expect(app.Post("ping").Status).To(Equal(http.StatusUnauthorized))
		Expect(Call(call(http.MethodPost, app.URL(), strings.ToLower(token))).Status).To(Equal(http.StatusUnauthorized))
		invoke := []string{"fnapp", "invoke", app.Name, "--namespace=" + app.Namespace, "--data=ping", "--port-forward"}
		Expect(Kubectl(append(invoke, "--login")...)).To(Equal("two"))
		refusal, _ := TryKubectl("", invoke...)
		Expect(refusal).To(ContainSubstring("the router answered 401; pass a fresh token"))
		Expect(Call(call(http.MethodGet, app.URL(), token)).Status).To(Equal(http.StatusMethodNotAllowed))
		Expect(Call(call(http.MethodPost, app.URL()+"-unknown", token)).Status).To(Equal(http.StatusNotFound))

		Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		WaitGone(app.Object())
		Expect(Call(signed).Status).To(Equal(http.StatusNotFound))
	})
})

// requireTokens makes the changes that the chart's authentication.enabled makes, until the spec ends.
func requireTokens() {
	GinkgoHelper()
	secret := &corev1.Secret{
		ObjectMeta: Named(FissionNamespace, fission.LoginSecret),
		StringData: map[string]string{"username": "admin", "password": rand.String(20), "jwtSigningKey": rand.String(20)},
	}
	Create(secret)
	DeferCleanup(K8s.Delete, Ctx, secret)

	features := &corev1.ConfigMap{ObjectMeta: Named(FissionNamespace, fission.FeatureConfig)}
	router := &appsv1.Deployment{ObjectMeta: Named(FissionNamespace, "router")}
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(features), features)).To(Succeed())
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(router), router)).To(Succeed())
	restartWith := func(config string, env []corev1.EnvVar) {
		Update(features, func() { features.Data["config.yaml"] = config })
		Update(router, func() { router.Spec.Template.Spec.Containers[0].Env = env })
		Kubectl("rollout", "status", "deployment/router", "--namespace="+FissionNamespace)
		Eventually(routerPods).ShouldNot(ContainElement(HaveField("DeletionTimestamp", Not(BeNil()))))
	}
	DeferCleanup(restartWith, features.Data["config.yaml"], router.DeepCopy().Spec.Template.Spec.Containers[0].Env)

	env := router.DeepCopy().Spec.Template.Spec.Containers[0].Env
	for name, key := range map[string]string{"AUTH_USERNAME": "username", "AUTH_PASSWORD": "password", "JWT_SIGNING_KEY": "jwtSigningKey"} {
		env = append(env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret.Name}, Key: key},
		}})
	}
	restartWith(base64.StdEncoding.EncodeToString([]byte("auth: {enabled: true, authUriPath: /auth/token, jwtExpiryTime: 600}")), env)
}

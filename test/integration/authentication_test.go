package integration

import (
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/test/testkit/simulator"
)

var _ = It("With Fission's authentication on, rollouts follow new credentials, and name wrong ones", Label("authentication"), func() {
	DeferCleanup(kit.Fission.AllowAnonymous)
	Expect(kit.Fission.RequireTokens(ctx)).NotTo(BeEmpty())
	app := deployApp("hello")
	Expect(app.call().Status).To(Equal(http.StatusUnauthorized))

	Expect(kit.Fission.RequireTokens(ctx)).NotTo(BeEmpty())
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: simulator.Namespace, Name: "router"}}
	patch(secret, func() { secret.Data = map[string][]byte{"password": []byte("not the routers'")} })
	app.edit(release("v2"))
	Eventually(app.status).Should(HaveField("Conditions", ContainElement(HaveField("Message", ContainSubstring("answers 401 to a login")))))

	token, err := kit.Fission.RequireTokens(ctx)
	Expect(err).NotTo(HaveOccurred())
	request := httptest.NewRequest(http.MethodGet, app.awaitReady().defaultPath(), nil)
	request.Header.Set("Authorization", "Bearer "+token)
	Expect(kit.Fission.Do(request).Version).To(Equal("v2"))
})

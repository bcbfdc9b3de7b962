// Package contract holds the specs that both the simulator and real Fission must pass.
// The integration suite runs them on the simulator, and the end-to-end suite on Fission.
package contract

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/testkit/simulator"
)

// Cluster is the simulated or real cluster that the specs run against.
type Cluster struct {
	Client client.Client
	// Namespace is a new namespace. The last spec deletes it.
	Namespace string
	// Call sends a request through the router.
	Call func(method, host, path string) simulator.Reply
	// Inside is an in-cluster client for Fission's pods and Services.
	Inside *http.Client
	// Fission is set only for the simulator, which runs no code and needs a script.
	Fission *simulator.Fission
}

// suite is a Cluster with two running apps. Each app's version is its name.
// The code of large exceeds the size limit of a literal Package.
type suite struct {
	Cluster
	small, large *v1alpha1.FunctionApp
}

const hello = "def main():\n    return 'hello'\n"

var ctx = context.Background()

// Specs declares the contract. connect is called once, before the first spec.
func Specs(connect func() Cluster) bool {
	return Describe("Fission's contract:", Label("contract"), Ordered, ContinueOnFailure, func() {
		s := &suite{}
		BeforeAll(func() {
			s.Cluster = connect()
			s.create(&corev1.ConfigMap{
				ObjectMeta: s.objectMeta("code"), Data: map[string]string{"main.py": hello},
				BinaryData: map[string][]byte{"noise": []byte(archives.Noise(900_000))},
			})
			s.small = s.createApp("small", v1alpha1.Code{Inline: hello})
			s.large = s.createApp("large", v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "code"}})
			s.waitForReason(s.small, v1alpha1.ReasonDeployed)
			s.waitForReason(s.large, v1alpha1.ReasonDeployed)
		})
		s.routerSpecs()
		s.storageSpecs()
		s.executorSpecs()
	})
}

func (s *suite) objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Namespace, Name: name}
}

func (s *suite) create(object client.Object) {
	GinkgoHelper()
	Expect(s.Client.Create(ctx, object)).To(Succeed())
}

func (s *suite) refresh(object client.Object) error {
	return s.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
}

func (s *suite) createApp(name string, code v1alpha1.Code) *v1alpha1.FunctionApp {
	GinkgoHelper()
	app := &v1alpha1.FunctionApp{ObjectMeta: s.objectMeta(name), Spec: v1alpha1.FunctionAppSpec{Language: "python", Code: code}}
	app.Spec.Version = name
	s.create(app)
	return app
}

// waitForReason waits until the Ready condition has the reason, and updates app.
func (s *suite) waitForReason(app *v1alpha1.FunctionApp, reason string) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		g.Expect(s.refresh(app)).To(Succeed())
		g.Expect(meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady)).
			To(And(Not(BeNil()), HaveField("ObservedGeneration", app.Generation), HaveField("Reason", reason)))
	}).Should(Succeed())
}

func (s *suite) get(path string) simulator.Reply { return s.Call(http.MethodGet, "", path) }

func answeredBy(app *v1alpha1.FunctionApp) OmegaMatcher {
	return And(HaveField("Status", http.StatusOK), HaveField("Version", app.Name), HaveField("Revision", app.Status.Stable.Revision))
}

package integration

import (
	"fmt"
	"net"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/webhook"
	"functionapp.dev/operator/test/testkit"
)

// collectedWarnings keeps what kubectl would print.
type collectedWarnings []string

func (w *collectedWarnings) HandleWarningHeader(_ int, _, text string) { *w = append(*w, text) }

const syntaxFault = "main.py:2: expected ':': def main()"

func unparsable(spec *v1alpha1.FunctionAppSpec) { spec.Code.Inline = "import os\ndef main()\n" }

func dryRun(edits ...specEdit) ([]string, error) {
	var warnings collectedWarnings
	config := rest.CopyConfig(kit.Config)
	config.WarningHandler = &warnings
	c, err := client.New(config, client.Options{Scheme: kit.Client.Scheme(), Mapper: kit.Client.RESTMapper()})
	Expect(err).NotTo(HaveOccurred())
	err = c.Create(ctx, draftApp("trial", edits...).FunctionApp, client.DryRunAll)
	return warnings, err
}

func refusal() error {
	_, err := dryRun(unparsable)
	return err
}

// installWebhook applies the shipped configuration, pointed at a port of this process.
func installWebhook() (serving func(*testkit.OperatorOptions)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(listener.Close()).To(Succeed())
	shipped, err := os.ReadFile("../../config/webhook/configuration.yaml")
	Expect(err).NotTo(HaveOccurred())
	configuration := &admissionv1.ValidatingWebhookConfiguration{}
	Expect(yaml.UnmarshalStrict(shipped, configuration)).To(Succeed())
	for i := range configuration.Webhooks {
		target := &configuration.Webhooks[i].ClientConfig
		*target = admissionv1.WebhookClientConfig{URL: new(fmt.Sprint("https://", listener.Addr(), *target.Service.Path))}
	}
	configuration.Name = webhook.ConfigurationName
	Expect(kit.Client.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func() error { return kit.Client.Delete(ctx, configuration) })

	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: testkit.OperatorNamespace}}
	Expect(client.IgnoreAlreadyExists(kit.Client.Create(ctx, home))).To(Succeed())
	return func(o *testkit.OperatorOptions) { o.Webhook.Address = listener.Addr().String() }
}

func startWebhook(serving func(*testkit.OperatorOptions)) {
	restartOperator(serving)
	Eventually(refusal).Should(MatchError(ContainSubstring("denied the request: SyntaxError: " + syntaxFault)))
}

var _ = Describe("Admission", func() {
	It("refuses broken code, and warns of what the rollout will wait for", func() {
		startWebhook(installWebhook())
		app := deployApp("hello")
		before := app.DeepCopy()
		unparsable(&app.Spec)
		Expect(kit.Client.Patch(ctx, app.FunctionApp, client.MergeFrom(before))).To(MatchError(ContainSubstring(syntaxFault)))
		Expect(dryRun()).To(BeEmpty())

		Expect(kit.Client.Create(ctx, &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "small"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{"pods": resource.MustParse("1")}},
		})).To(Succeed())
		Eventually(dryRun).WithArguments(specEdit(func(spec *v1alpha1.FunctionAppSpec) { spec.Secrets = []v1alpha1.ObjectName{"api"} })).
			Should(ConsistOf(ContainSubstring(`Secret "api" does not exist`), ContainSubstring("app hello holds 1")))
	})

	It("lets broken code in while it is down, and then blocks no other edit of that app", func() {
		serving := installWebhook()
		app := createApp("hello", unparsable)
		Expect(app.awaitReason(v1alpha1.ReasonSyntaxError)).To(ContainSubstring(syntaxFault))
		Expect(app.everything()).To(BeEmpty())

		startWebhook(serving)
		app.edit(routedAt(app.defaultPath()+"-new"), func(spec *v1alpha1.FunctionAppSpec) { spec.Timeout = "5s" })
		app.ask(v1alpha1.RequestRetry, "hello-00000000")
		Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
		Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
	})

	It("leaves the code of an app with the annotation to the runtime", func() {
		startWebhook(installWebhook())
		app := draftApp("hello", unparsable)
		app.Annotations = map[string]string{v1alpha1.SkipStaticCheckAnnotation: "true"}
		app.create().awaitReady()
	})
})

// Package mutating runs a mutating admission webhook for a spec, as a cluster's policy engine would.
package mutating

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Stamp is the annotation that records when an object was last admitted.
const Stamp = "example.com/admitted-at"

// Install registers a webhook until the spec ends. The webhook stamps and mutates every write
// to the namespace and to the named resources in it. The namespace need not exist yet.
func Install(ctx context.Context, c client.Client, namespace string, resources []string, mutate func(*unstructured.Unstructured)) {
	GinkgoHelper()
	server := httptest.NewTLSServer(&admission.Webhook{Handler: handler(mutate)})
	DeferCleanup(server.Close)
	probe := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace + "-probe"}}
	configuration := &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: namespace + "-"},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "policy.example.com", AdmissionReviewVersions: []string{"v1"},
			// The API server may still call the webhook just after the spec ends.
			SideEffects: new(admissionv1.SideEffectClassNone), FailurePolicy: new(admissionv1.Ignore),
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: []string{namespace, probe.Name}},
			}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"v1"}, Resources: append(resources, "namespaces")},
			}},
		}},
	}
	Expect(c.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func() error { return c.Delete(ctx, configuration) })
	Eventually(func() (map[string]string, error) {
		dryRun := probe.DeepCopy()
		err := c.Create(ctx, dryRun, client.DryRunAll)
		return dryRun.Annotations, err
	}).Should(HaveKey(Stamp))
}

func handler(mutate func(*unstructured.Unstructured)) admission.HandlerFunc {
	return func(_ context.Context, request admission.Request) admission.Response {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(request.Object.Raw); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{Stamp: time.Now().Format(time.RFC3339Nano)}))
		mutate(object)
		mutated, err := json.Marshal(object)
		if err != nil {
			return admission.Errored(http.StatusInternalServerError, err)
		}
		return admission.PatchResponseFromRaw(request.Object.Raw, mutated)
	}
}

// Set sets a field if the object has the given kind.
func Set(object *unstructured.Unstructured, kind string, value any, path ...string) {
	defer GinkgoRecover()
	if object.GetKind() == kind {
		Expect(unstructured.SetNestedField(object.Object, value, path...)).To(Succeed())
	}
}

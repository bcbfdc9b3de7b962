package gitops

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"functionapp.dev/operator/api/v1alpha1"
)

func field(object *unstructured.Unstructured, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	return value
}

func TestEachActionIsOfferedWhenItCanWorkAndNamesItsRevision(t *testing.T) {
	underWay := map[string]string{
		"promote": "candidate.revision", "promote-full": "candidate.revision", "abort": "candidate.revision", "rollback": "stable.revision",
	}
	for state, targets := range map[string]map[string]string{
		"AwaitingPromotion": underWay,
		"CanaryHeld":        underWay,
		"Deployed":          {"rollback": "previous.revision"},
		"Aborted":           {"retry": "rejection.revision"},
		"RolledBack":        {"retry": "rollback.insteadOf"},
		"Suspended":         {},
		"RevisionNotFound":  {},
		"stale":             {},
		"unseen":            {},
	} {
		t.Run(state, func(t *testing.T) {
			g, app := NewWithT(t), recorded(t, "FunctionApp-"+state)
			g.Expect(EnabledActions(app)).To(ConsistOf(slices.Collect(maps.Keys(targets))))
			for _, action := range []string{"promote", "promote-full", "abort", "rollback", "retry"} {
				changed, err := RunAction(action, app)
				if targets[action] == "" {
					g.Expect(err).To(MatchError(ContainSubstring("nothing to " + action)))
					continue
				}
				g.Expect(err).NotTo(HaveOccurred())
				key := v1alpha1.RequestType(action).Annotation()
				request := changed.GetAnnotations()[key]
				g.Expect(request).To(MatchRegexp(`^%s/.+`, field(app, "status."+targets[action])))
				g.Expect(HealthOf(changed)).To(HaveField("Status", Progressing), "until the request is answered")

				want := app.DeepCopy()
				g.Expect(unstructured.SetNestedField(want.Object, request, "metadata", "annotations", key)).To(Succeed())
				g.Expect(changed).To(Equal(want), "nothing else changes")
			}
		})
	}
}

func TestOnlyATenantThatExpiresCanBeRenewed(t *testing.T) {
	g, expired := NewWithT(t), recorded(t, "FunctionTenant-Expired")
	g.Expect(EnabledActions(recorded(t, "FunctionTenant-Provisioned"))).To(BeEmpty())
	g.Expect(EnabledActions(expired)).To(ConsistOf("renew"))

	before := time.Now().Truncate(time.Second)
	renewed, err := RunAction("renew", expired)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(time.Parse(time.RFC3339, renewed.GetAnnotations()[v1alpha1.RenewedAtAnnotation])).
		To(And(BeTemporally(">=", before), BeTemporally("<=", time.Now())))
}

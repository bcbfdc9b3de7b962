package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission/doctor"
	. "functionapp.dev/operator/test/harness"
)

func monitoringFile(name string, into any) {
	GinkgoHelper()
	content, err := os.ReadFile("../../config/monitoring/" + name)
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(content, into)).To(Succeed())
}

// dashboardQueries fills in the variables as Grafana would, with one namespace and all its apps chosen.
func dashboardQueries(namespace string) (queries []string) {
	GinkgoHelper()
	var dashboard struct {
		Panels     []struct{ Targets []struct{ Expr string } }
		Templating struct{ List []struct{ Query string } }
	}
	monitoringFile("dashboard.json", &dashboard)
	fill := strings.NewReplacer("$namespace", namespace, "$app", ".+", "$__rate_interval", "5m", "$__range", "3h").Replace
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, fill(target.Expr))
		}
	}
	for _, variable := range dashboard.Templating.List {
		if match := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(variable.Query); match != nil {
			queries = append(queries, fmt.Sprintf(`count by (%s) (%s)`, match[2], fill(match[1])))
		}
	}
	return queries
}

// answeringAsAsked is code that hangs or answers with a status, as the body says.
func answeringAsAsked(version string) Option {
	return Node(`module.exports = async ({ request }) => {
  if (request.body === "hang") await new Promise(() => {});
  return { status: Number(request.body), body: "` + version + `" };
};`)
}

var _ = Describe("Monitoring, with a real Prometheus,", Label("monitoring"), Ordered, ContinueOnFailure, func() {
	var (
		prometheus Prometheus
		app        App
		ofApp      string
	)
	// valueOf is NaN unless there is exactly one sample.
	valueOf := func(expression string) float64 {
		samples, err := prometheus.Query(expression)
		if err != nil || len(samples) != 1 {
			return math.NaN()
		}
		return float64(samples[0].Value)
	}

	BeforeAll(func() {
		spec := fourCPUs()
		spec.Expiry = &v1alpha1.Expiry{After: "2h"}
		tenant := NewTenant("monitored", spec).WaitReady()
		Create(&v1alpha1.NamespaceCleanupPolicy{ObjectMeta: Named("", tenant.Name), Spec: v1alpha1.NamespaceCleanupPolicySpec{
			Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{tenant.Name}}, Expiry: v1alpha1.Expiry{After: "2h"},
		}})
		var rules struct{ Spec json.RawMessage }
		monitoringFile("alerts.yaml", &rules)
		prometheus = StartPrometheus(tenant.Name, rules.Spec)

		app = Deploy(tenant.Name, "hello", answeringAsAsked("v1"), Timeout("2s"))
		NewApp(tenant.Name, "misrouted", answeringAsAsked("v1"), Route(v1alpha1.Route{Path: "/not-granted"}))
		ofApp = fmt.Sprintf(`{namespace=%q, app=%q}`, app.Namespace, app.Name)
		Eventually(valueOf).WithArguments("functionapp_calls_total" + ofApp).Should(BeZero())
	})

	It("counts each call of both sides of a canary", func() {
		app.Edit(answeringAsAsked("v2"), CanarySteps(v1alpha1.CanaryStep{Weight: 30}), Unjudged).WaitReason(v1alpha1.ReasonAwaitingPromotion)
		for body, status := range map[string]int{"404": http.StatusNotFound, "500": http.StatusInternalServerError, "hang": http.StatusGatewayTimeout} {
			Expect(app.Post(body)).To(HaveField("Status", status))
		}
		revisions := map[string]bool{}
		for range 60 {
			revisions[app.Post("200").Revision()] = true
		}
		Expect(revisions).To(HaveLen(2))
		for expression, want := range map[string]int{
			"functionapp_calls_total" + ofApp:                                                   63,
			"functionapp_errors_total" + ofApp:                                                  2,
			"functionapp_timeouts_total" + ofApp:                                                1,
			"functionapp_call_duration_seconds_count" + ofApp:                                   63,
			"functionapp_call_duration_seconds_sum" + ofApp + " >= bool 2":                      1,
			"functionapp_weight_percent" + strings.Replace(ofApp, "{", `{role="candidate",`, 1): 30,
		} {
			Eventually(valueOf).WithArguments(expression).Should(BeEquivalentTo(want), expression)
		}
	})

	It("finds the rollout in the operator's log by its trace", func() {
		rollout := app.Status().Rollout
		Expect(strings.Split(OperatorLog(), "\n")).To(ContainElement(WithTransform(func(line string) (fields map[string]any) {
			_ = json.Unmarshal([]byte(line), &fields) // A line that is no JSON matches nothing.
			return fields
		}, And(HaveKeyWithValue("traceID", rollout.TraceID), HaveKeyWithValue("name", app.Name), HaveKeyWithValue("reason", "WeightChanged")))))
	})

	It("has data for every query of the dashboard", func() {
		queries := dashboardQueries(app.Namespace)
		Expect(len(queries)).To(BeNumerically(">", 20))
		for _, query := range queries {
			Eventually(func() (model.Vector, error) {
				app.Post("200") // A histogram's first calls are in no rate.
				return prometheus.Query(query)
			}).Should(ContainElement(HaveField("Value", BeNumerically(">=", 0))), query)
		}
		GinkgoWriter.Printf("%d queries return data\n", len(queries))
	})

	It("starts an alert for the app that is stalled, and for no other", func() {
		Eventually(prometheus.Query).WithArguments(fmt.Sprintf(`ALERTS{alertname="FunctionAppStalled", namespace=%q}`, app.Namespace)).Should(ConsistOf(
			HaveField("Metric", And(HaveKeyWithValue(model.LabelName("app"), BeEquivalentTo("misrouted")), ContainElement(BeEquivalentTo("RouteNotAllowed"))))))
	})

	It("has the findings of kubectl fnapp doctor, none of which is a failure", func() {
		var findings []doctor.Finding
		Expect(json.Unmarshal([]byte(Kubectl("fnapp", "doctor", "--output=json")), &findings)).To(Succeed())
		Expect(findings[0].Check).To(Equal("operator"))
		for _, finding := range findings[1:] {
			Eventually(valueOf).WithArguments(fmt.Sprintf(`functionapp_doctor_check{check=%q, result=%q}`, finding.Check, finding.Result)).Should(BeEquivalentTo(1))
		}
		Eventually(prometheus.Query).WithArguments("functionapp_doctor_check").Should(HaveLen(len(findings) - 1))
	})

	It("loses an app's series when the app goes", func() {
		Eventually(valueOf).WithArguments("count(" + ofApp + ")").Should(BeNumerically(">", 20))
		Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		Eventually(valueOf).WithArguments("absent(" + ofApp + ") and on () functionapp_routers").Should(BeEquivalentTo(1))
	})
})

var _ = It("The operator gives its metrics only to an account that is bound to the reader's role", Label("monitoring"), func() {
	namespace := NewNamespace("metrics")
	token := func(account string) string {
		Create(&corev1.ServiceAccount{ObjectMeta: Named(namespace, account)})
		return strings.TrimSpace(Kubectl("create", "token", account, "--namespace="+namespace))
	}
	Create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: Named("", namespace),
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "functionapp-metrics-reader"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: "reader"}},
	})
	status := MetricsStatus()

	Eventually(status).WithArguments(token("reader")).Should(Equal(http.StatusOK))
	Expect(status(token("other"))).To(Equal(http.StatusForbidden))
	Expect(status("")).To(Equal(http.StatusUnauthorized))
})

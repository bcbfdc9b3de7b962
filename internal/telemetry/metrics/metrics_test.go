package metrics

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission/doctor"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/telemetry/timeline"
)

func servingApp(name string) v1alpha1.FunctionApp {
	return v1alpha1.FunctionApp{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name, UID: types.UID(name)},
		Status: v1alpha1.FunctionAppStatus{
			Phase: v1alpha1.PhaseReady, Stable: &v1alpha1.Release{Weight: 100},
			Conditions: []metav1.Condition{{Type: "Ready", Reason: "Deployed"}, {Type: "Serving", Status: metav1.ConditionTrue}},
		},
	}
}

// busyState has something for every series.
func busyState() State {
	canary := servingApp("canary")
	canary.Status.Stable.Weight, canary.Status.Candidate = 90, &v1alpha1.Candidate{Release: v1alpha1.Release{Weight: 10}}
	canary.Status.Conditions = append(canary.Status.Conditions, metav1.Condition{Type: v1alpha1.ConditionScalingLimited, Reason: v1alpha1.ReasonOverloaded})
	canary.Status.Rollout = &v1alpha1.RolloutStatus{Stage: "CanaryHeld", Since: metav1.NewMicroTime(time.Unix(60, 0))}
	return State{
		Apps: []v1alpha1.FunctionApp{canary, servingApp("idle"), {ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "unseen"}}},
		Tenants: []v1alpha1.FunctionTenant{{ObjectMeta: metav1.ObjectMeta{Name: "team"}, Status: v1alpha1.FunctionTenantStatus{
			Allowed:   corev1.ResourceList{"limits.cpu": resource.MustParse("4"), "limits.memory": resource.MustParse("1Ki")},
			Used:      corev1.ResourceList{"limits.cpu": resource.MustParse("500m")},
			ExpiresAt: &metav1.Time{Time: time.Unix(7200, 0)},
		}}},
		Policies: []v1alpha1.NamespaceCleanupPolicy{{
			ObjectMeta: metav1.ObjectMeta{Name: "tests"}, Status: v1alpha1.NamespaceCleanupPolicyStatus{Matched: 5, Expired: 2, Deleted: 7},
		}},
		Traffic: traffic.Totals{Read: 2, Apps: map[types.UID]traffic.Usage{
			"canary": {Calls: 9, Errors: 3, Timeouts: 1, Seconds: 4.5, Within: [11]uint64{10: 8}}, "deleted": {Calls: 1},
		}},
		Guards: func(app client.ObjectKey) (found probe.Findings) {
			if app.Name == "canary" {
				found = probe.Findings{Raised: map[string]int64{"KeyError": 2}, Waiting: 4, Shed: 5}
			}
			return found
		},
		Findings: []doctor.Finding{{Check: "adoption", Result: doctor.Failed}},
	}
}

func scrape(collectors ...prometheus.Collector) *httptest.ResponseRecorder {
	registry, page := prometheus.NewRegistry(), httptest.NewRecorder()
	registry.MustRegister(collectors...)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	return page
}

func of(state State) *Collector { return &Collector{Read: func() (State, error) { return state, nil }} }

func TestSeries(t *testing.T) {
	g, rollouts := NewWithT(t), NewRollouts()
	rollouts.Observe(timeline.Span{Outcome: v1alpha1.RolloutPromoted})
	rollouts.Observe(timeline.Span{Stage: "Building", Start: time.Unix(0, 0), End: time.Unix(42, 0)})
	page := scrape(of(busyState()), rollouts).Body.String()
	g.Expect(promlint.New(strings.NewReader(page)).Lint()).To(BeEmpty())
	g.Expect(strings.Split(page, "\n")).To(ContainElements(
		`functionapp_calls_total{app="canary",namespace="team"} 9`,
		`functionapp_errors_total{app="canary",namespace="team"} 3`,
		`functionapp_timeouts_total{app="canary",namespace="team"} 1`,
		`functionapp_call_duration_seconds_bucket{app="canary",namespace="team",le="10"} 8`,
		`functionapp_call_duration_seconds_sum{app="canary",namespace="team"} 4.5`,
		`functionapp_weight_percent{app="canary",namespace="team",role="candidate"} 10`,
		`functionapp_rollout_stage_start_timestamp_seconds{app="canary",namespace="team",stage="CanaryHeld"} 60`,
		`functionapp_exceptions_total{app="canary",namespace="team",type="KeyError"} 2`,
		`functionapp_queue_length{app="canary",namespace="team"} 4`,
		`functionapp_shed_calls_total{app="canary",namespace="team"} 5`,
		`functionapp_calls_total{app="idle",namespace="team"} 0`,
		`functionapp_serving{app="idle",namespace="team"} 1`,
		`functionapp_status{app="unseen",namespace="team",phase="Pending",reason="Pending"} 1`,
		`functionapp_rollouts_total{outcome="Promoted"} 1`,
		`functionapp_rollouts_total{outcome="Rejected"} 0`,
		`functionapp_rollout_stage_duration_seconds_sum{stage="Building"} 42`,
		`functionapp_tenant_quota_used{resource="limits.cpu",tenant="team"} 0.5`,
		`functionapp_tenant_quota_limit{resource="limits.memory",tenant="team"} 1024`,
		`functionapp_tenant_expiry_timestamp_seconds{tenant="team"} 7200`,
		`functionapp_cleanup_expired_namespaces{policy="tests"} 2`,
		`functionapp_cleanup_deleted_namespaces_total{policy="tests"} 7`,
		`functionapp_doctor_check{check="adoption",result="Failed"} 1`,
	))
	g.Expect(page).NotTo(Or(ContainSubstring(`"deleted"`), ContainSubstring(`functionapp_serving{app="unseen"`)))
	g.Expect(strings.Count(page, `app="idle"`)).To(Equal(6))
	g.Expect(strings.Count(page, `app="canary"`)).To(Equal(26))
}

func TestAScrapeFailsRatherThanReportNothing(t *testing.T) {
	broken := &Collector{Read: func() (State, error) { return State{}, errors.New("no cache") }}
	NewWithT(t).Expect(scrape(broken).Code).To(Equal(http.StatusInternalServerError))
}

func TestTheManualHasEverySeriesAndNothingUsesAnother(t *testing.T) {
	g := NewWithT(t)
	namesIn := func(text string) []string {
		var names []string
		for _, match := range regexp.MustCompile(`\b(functionapp_\w+?)(_bucket|_sum|_count)?\b`).FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	namesOf := func(file string) []string {
		content, err := os.ReadFile("../../../" + file)
		g.Expect(err).NotTo(HaveOccurred())
		return namesIn(string(content))
	}
	exported := namesIn(scrape(of(busyState()), NewRollouts()).Body.String())
	g.Expect(namesOf("docs/monitoring.md")).To(Equal(exported))
	g.Expect(exported).To(ContainElements(namesOf("config/monitoring/alerts.yaml")))
	g.Expect(exported).To(ContainElements(namesOf("config/monitoring/dashboard.json")))
}

func BenchmarkScraping10000Apps(b *testing.B) {
	for _, called := range []int{0, 10_000} {
		b.Run(fmt.Sprint(called, " called"), func(b *testing.B) {
			state := State{Traffic: traffic.Totals{Apps: map[types.UID]traffic.Usage{}}}
			for i := range 10_000 {
				if state.Apps = append(state.Apps, servingApp(fmt.Sprint("app-", i))); i < called {
					state.Traffic.Apps[state.Apps[i].UID] = traffic.Usage{Calls: 1}
				}
			}
			b.ReportAllocs()
			for b.Loop() {
				b.ReportMetric(float64(strings.Count(scrape(of(state)).Body.String(), "\nfunctionapp_")), "series")
			}
		})
	}
}

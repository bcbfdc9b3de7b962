package metrics

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
)

var (
	appStatus  = describe("status", "Always 1; the labels give an app's phase and the reason on Ready.", "namespace", "app", "phase", "reason")
	appServing = describe("serving", "Whether a revision answers. Absent while an app has no stable revision.", "namespace", "app")
	appWeight  = describe("weight_percent", "The share of an app's traffic that stable or the candidate gets.", "namespace", "app", "role")
	appLimited = describe("scaling_limited", "1 while an app needs more pods than it may have; the label says why. Otherwise absent.", "namespace", "app", "reason")
	stageStart = describe("rollout_stage_start_timestamp_seconds", "When the stage that an app's rollout is in began.", "namespace", "app", "stage")

	calls    = describe("calls_total", "Calls to an app that the routers have finished.", "namespace", "app")
	failures = describe("errors_total", "Calls that ended in a 5xx, timeouts included.", "namespace", "app")
	timeouts = describe("timeouts_total", "Calls that ended in 504.", "namespace", "app")
	duration = describe("call_duration_seconds", "The time from a call's arrival at a router to the headers of its reply.", "namespace", "app")

	raised = describe("exceptions_total", "Uncaught exceptions, timeouts and crashes that an app's guards have seen, by type.", "namespace", "app", "type")
	queued = describe("queue_length", "Calls that were waiting in an app's pods when they were last asked. Absent if none were.", "namespace", "app")
	shed   = describe("shed_calls_total", "Calls that an app's guards have answered with 503 Overloaded. Absent until the first.", "namespace", "app")
)

func (s series) app(app *v1alpha1.FunctionApp) {
	status := &app.Status
	s.gauge(appStatus, 1, app.Namespace, app.Name, string(cmp.Or(status.Phase, v1alpha1.PhasePending)), readyReason(status.Conditions))
	if status.Stable != nil {
		var serving float64
		if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionServing) {
			serving = 1
		}
		s.gauge(appServing, serving, app.Namespace, app.Name)
		s.gauge(appWeight, float64(status.Stable.Weight), app.Namespace, app.Name, "stable")
	}
	if status.Candidate != nil {
		s.gauge(appWeight, float64(status.Candidate.Weight), app.Namespace, app.Name, "candidate")
	}
	if limited := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionScalingLimited); limited != nil {
		s.gauge(appLimited, 1, app.Namespace, app.Name, limited.Reason)
	}
	if rollout := status.Rollout; rollout != nil && rollout.Stage != "" {
		s.gauge(stageStart, float64(rollout.Since.Unix()), app.Namespace, app.Name, rollout.Stage)
	}
}

func (s series) usage(app *v1alpha1.FunctionApp, usage traffic.Usage) {
	s.counter(calls, float64(usage.Calls), app.Namespace, app.Name)
	s.counter(failures, float64(usage.Errors), app.Namespace, app.Name)
	s.counter(timeouts, float64(usage.Timeouts), app.Namespace, app.Name)
	// A histogram is 14 series, so an app without calls gets none.
	if usage.Calls == 0 {
		return
	}
	buckets := make(map[float64]uint64, len(analysis.Bounds))
	for i, bound := range analysis.Bounds {
		buckets[bound.Seconds()] = usage.Within[i]
	}
	s <- prometheus.MustNewConstHistogram(duration, usage.Calls, usage.Seconds, buckets, app.Namespace, app.Name)
}

func (s series) guards(app *v1alpha1.FunctionApp, findings probe.Findings) {
	for kind, count := range findings.Raised {
		s.counter(raised, float64(count), app.Namespace, app.Name, kind)
	}
	if findings.Waiting > 0 {
		s.gauge(queued, float64(findings.Waiting), app.Namespace, app.Name)
	}
	if findings.Shed > 0 {
		s.counter(shed, float64(findings.Shed), app.Namespace, app.Name)
	}
}

func readyReason(conditions []metav1.Condition) string {
	if ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Reason
	}
	return "Pending"
}

package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/telemetry/timeline"
)

// Rollouts counts the rollouts and stages that have ended, over all apps.
type Rollouts struct {
	outcomes *prometheus.CounterVec
	stages   *prometheus.HistogramVec
}

// NewRollouts starts the usual series at zero, or Prometheus would miss the first rollout of each kind.
func NewRollouts() *Rollouts {
	r := &Rollouts{
		outcomes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "functionapp_rollouts_total", Help: "Rollouts that have ended, by outcome.",
		}, []string{"outcome"}),
		stages: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "functionapp_rollout_stage_duration_seconds", Help: "How long the stages of rollouts took.",
			Buckets: []float64{0.1, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600},
		}, []string{"stage"}),
	}
	for _, outcome := range []v1alpha1.RolloutOutcome{
		v1alpha1.RolloutPromoted, v1alpha1.RolloutRejected, v1alpha1.RolloutAborted, v1alpha1.RolloutSuperseded,
	} {
		r.outcomes.WithLabelValues(string(outcome))
	}
	for _, stage := range []string{v1alpha1.ReasonVerifying, v1alpha1.ReasonShifting, timeline.StageDraining} {
		r.stages.WithLabelValues(stage)
	}
	return r
}

// Observe counts a span.
func (r *Rollouts) Observe(span timeline.Span) {
	if span.Stage == "" {
		r.outcomes.WithLabelValues(string(span.Outcome)).Inc()
	} else {
		r.stages.WithLabelValues(span.Stage).Observe(span.End.Sub(span.Start).Seconds())
	}
}

// Describe implements prometheus.Collector.
func (r *Rollouts) Describe(out chan<- *prometheus.Desc) {
	r.outcomes.Describe(out)
	r.stages.Describe(out)
}

// Collect implements prometheus.Collector.
func (r *Rollouts) Collect(out chan<- prometheus.Metric) {
	r.outcomes.Collect(out)
	r.stages.Collect(out)
}

// Package metrics exports the operator's Prometheus series. Most are made from the cache
// at each scrape, so they cost nothing in between, and disappear with their object.
package metrics

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission/doctor"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard/probe"
)

// State is all that one scrape reports on.
type State struct {
	Apps     []v1alpha1.FunctionApp
	Tenants  []v1alpha1.FunctionTenant
	Policies []v1alpha1.NamespaceCleanupPolicy
	Traffic  traffic.Totals
	// Guards returns what an app's guards have reported. It may be nil.
	Guards   func(client.ObjectKey) probe.Findings
	Findings []doctor.Finding
	// DroppedSpans counts the spans that no receiver took.
	DroppedSpans int64
}

// ReadObjects fills in the objects. They are the cache's own, and must not be changed.
func (s *State) ReadObjects(ctx context.Context, cache client.Reader) error {
	var (
		apps     v1alpha1.FunctionAppList
		tenants  v1alpha1.FunctionTenantList
		policies v1alpha1.NamespaceCleanupPolicyList
	)
	shared := client.UnsafeDisableDeepCopy
	err := errors.Join(cache.List(ctx, &apps, shared), cache.List(ctx, &tenants, shared), cache.List(ctx, &policies, shared))
	s.Apps, s.Tenants, s.Policies = apps.Items, tenants.Items, policies.Items
	return err
}

// Collector reads the State at each scrape. If it cannot, the scrape fails, because missing series would resolve alerts.
type Collector struct {
	Read func() (State, error)
}

// described lists every series of a Collector.
var described []*prometheus.Desc

func describe(name, help string, labels ...string) *prometheus.Desc {
	desc := prometheus.NewDesc("functionapp_"+name, help, labels, nil)
	described = append(described, desc)
	return desc
}

var (
	routers      = describe("routers", "Fission's router pods, by whether their counters could be read.", "state")
	checkResult  = describe("doctor_check", "Always 1; the labels give the result of one of the checks of Fission's settings.", "check", "result")
	droppedSpans = describe("dropped_spans_total", "Spans of rollouts that could not be exported.")
)

// Describe implements prometheus.Collector.
func (c *Collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range described {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(metrics chan<- prometheus.Metric) {
	state, err := c.Read()
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(appStatus, fmt.Errorf("reading the cache: %w", err))
		return
	}
	out := series(metrics)
	for i := range state.Apps {
		out.app(&state.Apps[i])
		out.usage(&state.Apps[i], state.Traffic.Apps[state.Apps[i].UID])
		if state.Guards != nil {
			out.guards(&state.Apps[i], state.Guards(client.ObjectKeyFromObject(&state.Apps[i])))
		}
	}
	for i := range state.Tenants {
		out.tenant(&state.Tenants[i])
	}
	for i := range state.Policies {
		out.policy(&state.Policies[i])
	}
	for _, finding := range state.Findings {
		out.gauge(checkResult, 1, finding.Check, string(finding.Result))
	}
	out.gauge(routers, float64(state.Traffic.Read), "read")
	out.gauge(routers, float64(state.Traffic.Unreadable), "unreadable")
	out.counter(droppedSpans, float64(state.DroppedSpans))
}

// series receives the series of one scrape.
type series chan<- prometheus.Metric

func (s series) gauge(desc *prometheus.Desc, value float64, labels ...string) {
	s <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

func (s series) counter(desc *prometheus.Desc, value float64, labels ...string) {
	s <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value, labels...)
}

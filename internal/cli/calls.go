package cli

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

const (
	// callsTimeout keeps status quick when a pod or its node does not answer.
	callsTimeout = 3 * time.Second
	maxPodsAsked = 20
)

// readyPods returns those of an instance.
func (s *session) readyPods(ctx context.Context, app *v1alpha1.FunctionApp, instance string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := s.client.List(ctx, &pods, client.InNamespace(app.Namespace), client.MatchingLabels{v1alpha1.InstanceLabel: instance})
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !fission.PodReady(&pod) || pod.DeletionTimestamp != nil }), err
}

// describeCalls asks a release's pods for their recent calls. Status does not hold them, or every app with traffic would cost writes.
func (s *session) describeCalls(ctx context.Context, app *v1alpha1.FunctionApp, release *v1alpha1.Release) string {
	ctx, cancel := context.WithTimeout(ctx, callsTimeout)
	defer cancel()
	if err := s.checkForwardAccess(ctx, app.Namespace); err != nil {
		return "unknown, since " + err.Error()
	}
	pods, err := s.readyPods(ctx, app, release.FunctionName)
	if err != nil || len(pods) == 0 {
		return ""
	}
	asked := pods[:min(len(pods), maxPodsAsked)]
	reports, token := make([]*guard.Report, len(asked)), fission.ProbeToken(app, release.FunctionName)
	var asking sync.WaitGroup
	for i := range asked {
		asking.Go(func() {
			if address, err := s.forwardToPod(ctx, &asked[i]); err == nil {
				reports[i] = probe.DetailsAt(ctx, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, address, token)
			}
		})
	}
	asking.Wait()
	var answers []guard.Traffic
	for _, report := range reports {
		if report != nil && report.Details != nil {
			answers = append(answers, report.Details.Traffic)
		}
	}
	switch {
	case len(answers) == 0:
		return "unknown, since no pod has said"
	case len(answers) < len(pods):
		return fmt.Sprintf("%s, on %d of %d pods", describeTraffic(answers), len(answers), len(pods))
	}
	return describeTraffic(answers)
}

func describeTraffic(ofPods []guard.Traffic) string {
	var sum guard.Traffic
	for _, traffic := range ofPods {
		sum.PeriodMillis, sum.Calls, sum.Failed = max(sum.PeriodMillis, traffic.PeriodMillis), sum.Calls+traffic.Calls, sum.Failed+traffic.Failed
		for bucket, calls := range traffic.Latency {
			sum.Latency[bucket] += calls
		}
	}
	period := (time.Duration(sum.PeriodMillis) * time.Millisecond).Round(time.Second)
	if sum.Calls == 0 {
		return fmt.Sprintf("none in %s", period)
	}
	return fmt.Sprintf("%d in %s, %.3g%% failed; half took under %s, and 99%% under %s",
		sum.Calls, period, 100*float64(sum.Failed)/float64(sum.Calls), percentile(sum, 50), percentile(sum, 99))
}

func percentile(traffic guard.Traffic, percent int64) time.Duration {
	var within int64
	for bucket, calls := range traffic.Latency {
		if within += calls; 100*within >= percent*traffic.Calls {
			return guard.LatencyBound(bucket)
		}
	}
	return guard.LatencyBound(guard.LatencyBuckets - 1)
}

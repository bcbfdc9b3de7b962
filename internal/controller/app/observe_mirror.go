package app

import (
	"context"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
)

// mirrorMemory holds each of stable's pods' last result, so that a pod's end or silence takes nothing off the counts.
type mirrorMemory map[types.UID]guard.MirrorResult

// observeMirror asks stable's guards what their copies have shown. The question carries the order, and so keeps the mirror running.
func observeMirror(ctx context.Context, client *http.Client, set *children.Set, obs rollout.Observation, memory *mirrorMemory) *rollout.MirrorResult {
	order := rollout.MirrorOrderOf(obs)
	if order == nil {
		*memory = nil
		return nil
	}
	status := &set.App.Status
	order.Token = fission.ProbeToken(set.App, status.Candidate.FunctionName)
	for _, pod := range readyPods(set.Instance(status.Candidate.FunctionName)) {
		order.Targets = append(order.Targets, net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(guard.Port)))
	}
	pods, token := readyPods(set.Instance(status.Stable.FunctionName)), fission.ProbeToken(set.App, status.Stable.FunctionName)
	reports := probe.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Mirror(ctx, client, pod, token, *order)
	})

	sum, results := &rollout.MirrorResult{MirrorResult: guard.MirrorResult{ID: order.ID}, Closed: order.Calls == 0}, mirrorMemory{}
	maps.Copy(results, *memory)
	for i, report := range reports {
		switch {
		case report == nil:
			sum.InFlight += results[pods[i].UID].InFlight
		case report.Mirror == nil:
			sum.Unable = true
		default:
			results[pods[i].UID], sum.InFlight = *report.Mirror, sum.InFlight+report.Mirror.InFlight
		}
	}
	maps.DeleteFunc(results, func(_ types.UID, result guard.MirrorResult) bool { return result.ID != order.ID })
	for result := range maps.Values(results) {
		sum.Calls, sum.Failed, sum.StableFailed = sum.Calls+result.Calls, sum.Failed+result.Failed, sum.StableFailed+result.StableFailed
		sum.Different, sum.Undelivered = sum.Different+result.Different, sum.Undelivered+result.Undelivered
		sum.Differences = append(sum.Differences, result.Differences...)
	}
	slices.Sort(sum.Differences)
	sum.Differences = slices.Compact(sum.Differences)
	sum.Differences, *memory = sum.Differences[:min(len(sum.Differences), guard.MaxDifferences)], results
	return sum
}

func readyPods(objects *children.Instance) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(objects.Pods), func(pod corev1.Pod) bool { return !fission.PodReady(&pod) })
}

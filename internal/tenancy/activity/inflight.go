package activity

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

// askRouters adds to a reading the calls in flight on the namespace's public routes.
func (s Snapshot) askRouters(ctx context.Context, namespace string, reading expiry.Reading) expiry.Reading {
	for call := range s.inFlight {
		own, err := s.observer.Destinations(ctx, namespace, call.Pattern, call.Method)
		if err != nil {
			return unreadable(ctx, namespace, "routes", err)
		}
		if len(own) == 0 {
			continue
		}
		all, err := s.observer.Destinations(ctx, "", call.Pattern, call.Method)
		switch {
		case err != nil:
			return unreadable(ctx, namespace, "routes", err)
		case !slices.ContainsFunc(all, func(to fission.Destination) bool { return to.Namespace != namespace }):
			return expiry.Reading{Note: "a call is in flight on one of its routes"}
		// Another namespace has that path on another host, and the call may be theirs. An app's pods can tell.
		case slices.ContainsFunc(own, func(to fission.Destination) bool { return to.App == "" }):
			reading.InDoubt, reading.Note = true, "a call is in flight on a path that it shares with another namespace"
		}
	}
	return reading
}

// askPods adds to a reading the calls in flight in the apps' pods, whichever trigger sent them.
func (o *Observer) askPods(ctx context.Context, namespace string, apps []v1alpha1.FunctionApp, reading expiry.Reading) expiry.Reading {
	tokens := map[string]string{}
	for i := range apps {
		for _, instance := range apps[i].Status.Instances {
			tokens[instance.Name] = fission.ProbeToken(&apps[i], instance.Name)
		}
	}
	if len(tokens) == 0 {
		return reading
	}
	var list corev1.PodList
	if err := o.Live.List(ctx, &list, client.InNamespace(namespace), fission.FunctionPods()); err != nil {
		return unreadable(ctx, namespace, "pods", err)
	}
	// A pod without a guard would take a probe for a call. One that is stopping still finishes its calls.
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return tokens[fission.FunctionOf(&pod)] == "" || kube.PodEnded(&pod) || !fission.PodReady(&pod) && pod.DeletionTimestamp == nil
	})
	reports := probe.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Guard(ctx, o.Pods, pod, tokens[fission.FunctionOf(pod)])
	})
	for i, report := range reports {
		switch {
		case report != nil && report.InFlight > 0:
			return expiry.Reading{Note: "a call is in flight in pod " + pods[i].Name}
		case report == nil && fission.PodReady(&pods[i]):
			reading.InDoubt, reading.Note = true, "pod "+pods[i].Name+" does not answer, and may have a call in flight"
		}
	}
	return reading
}

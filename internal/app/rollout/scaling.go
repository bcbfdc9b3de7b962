package rollout

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// OverloadPeriod is how long after its last shed call an app counts as overloaded.
const OverloadPeriod = time.Minute

// setDesiredReplicas gives each serving instance the pods that its calls need, as far as the quota has room.
// It runs before setReplicas, so that pods which a rollout has brought stay until the demand is known.
func setDesiredReplicas(s state) {
	for _, instance := range s.instances().inState(v1alpha1.InstanceServing) {
		desired := max(instance.DesiredReplicas, instance.Replicas)
		if demand := demandOf(s, *instance); demand > 0 {
			desired = withinQuota(s, *instance, demand)
		}
		if instance.DesiredReplicas = min(desired, s.MaxReplicas); instance.Pooled() || instance.DesiredReplicas <= max(s.MinReplicas, 1) {
			instance.DesiredReplicas = 0
		}
	}
}

func demandOf(s state, instance v1alpha1.Instance) int32 {
	return min(s.Instances[instance.Name].Demand, s.MaxReplicas)
}

// withinQuota never takes back pods that were granted, since the quota may count them before the operator has seen them.
func withinQuota(s state, instance v1alpha1.Instance, demand int32) int32 {
	pods := s.Instances[instance.Name].Pods
	granted := min(demand, max(pods, instance.DesiredReplicas, instance.Replicas, 1))
	for granted < demand && s.Budget.FitsPods(s.Revisions[instance.Revision].Resources, granted+1-pods) {
		granted++
	}
	return granted
}

// overloadEnd is when an instance stops counting as overloaded, unless it sheds another call.
func overloadEnd(s state, instance v1alpha1.Instance) time.Time {
	return s.Instances[instance.Name].ShedAt.Add(OverloadPeriod)
}

// scalingLimit says what keeps an app from getting the pods that it needs, if anything does.
func scalingLimit(s state) condition {
	for _, instance := range s.instances().inState(v1alpha1.InstanceServing) {
		switch demand, allowed := demandOf(s, *instance), max(instance.DesiredReplicas, instance.Replicas, s.MinReplicas, 1); {
		case s.PlatformFailure != nil:
		case demand > allowed && !instance.Pooled():
			return conditionf(v1alpha1.ReasonQuotaExceeded,
				"Revision %s needs more pods for its calls, but the namespace's quota has room for only %d; raise the quota, or lower spec.resources",
				instance.Revision, allowed)
		case !s.reached(overloadEnd(s, *instance)) && instance.Pooled():
			return conditionf(v1alpha1.ReasonOverloaded,
				"Revision %s answers some calls with 503, and a Pooled app gets no more pods under load; raise scaling.concurrency, or use mode Dedicated", instance.Revision)
		case !s.reached(overloadEnd(s, *instance)) && s.Instances[instance.Name].Ready >= s.MaxReplicas:
			return conditionf(v1alpha1.ReasonOverloaded,
				"Revision %s answers some calls with 503, and has its maxReplicas of %d; raise scaling.maxReplicas or scaling.concurrency", instance.Revision, s.MaxReplicas)
		}
	}
	return condition{}
}

func reportScalingLimit(s state, conditions kube.Conditions) (events []Event) {
	limit := scalingLimit(s)
	if was := meta.FindStatusCondition(*conditions.List, v1alpha1.ConditionScalingLimited); limit.reason != "" && (was == nil || was.Reason != limit.reason) {
		events = warning(limit.reason, "%s", limit.message)
	}
	conditions.SetWhile(v1alpha1.ConditionScalingLimited, limit.reason != "", limit.reason, limit.message)
	return events
}

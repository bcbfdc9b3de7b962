package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

// workerRestartPause bounds the writes and events of a crash loop. Unlike a container, a worker can end with every call.
const workerRestartPause = 15 * time.Second

// reportRestarts returns one event for each new restart of a serving runtime, and one for the latest of its workers.
func reportRestarts(s state) (events []Event) {
	for _, instance := range s.instances().inState(v1alpha1.InstanceServing) {
		observed := s.Instances[instance.Name]
		events = append(events, reportRestart(instance, observed.Restart)...)
		if s.reached(workerRestartDue(s, *instance)) {
			events = append(events, reportRestart(instance, observed.WorkerRestart)...)
		}
	}
	return events
}

func reportRestart(instance *v1alpha1.Instance, restart *Restart) []Event {
	if !unreported(*instance, restart) {
		return nil
	}
	instance.LastRestartAt = &metav1.Time{Time: restart.At.Truncate(time.Second)}
	return warning(restart.Reason, "%s", restart.Message)
}

// unreported compares whole seconds, which is all that status keeps. restart may be nil.
func unreported(instance v1alpha1.Instance, restart *Restart) bool {
	return restart != nil && (instance.LastRestartAt == nil || restart.At.Truncate(time.Second).After(instance.LastRestartAt.Time))
}

// workerRestartDue is when a worker's restart may be reported, or zero if none has to wait.
func workerRestartDue(s state, instance v1alpha1.Instance) time.Time {
	if instance.LastRestartAt == nil || !unreported(instance, s.Instances[instance.Name].WorkerRestart) {
		return time.Time{}
	}
	return instance.LastRestartAt.Add(workerRestartPause)
}

package rollout

import (
	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// learnPodSecurity notes that the cluster enforces the restricted level where a namespace has no label.
// That is a setting of the API server, which shows only in a refusal.
func learnPodSecurity(s state) {
	refused := false
	note := func(failure *v1alpha1.Failure) {
		refused = refused || failure != nil && failure.Reason == v1alpha1.ReasonPodRefused && kube.ViolatesRestricted(failure.Message)
	}
	for _, instance := range s.Instances {
		note(instance.Failure)
	}
	for _, build := range s.Builds {
		note(build.Failure)
	}
	s.status.RestrictedByDefault = !s.PodSecurityLabelled && (refused || s.status.RestrictedByDefault)
}

package source

import (
	"cmp"
	"slices"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
)

// Allowlist is what the administrator lets apps name in spec.pod. Its zero value allows nothing.
type Allowlist struct {
	PriorityClasses, RuntimeClasses, TokenAudiences, CSIDrivers []string
}

// Check refuses what is not on the list. pod may be nil.
func (a Allowlist) Check(pod *v1alpha1.PodSettings) *v1alpha1.Failure {
	if pod == nil {
		return nil
	}
	failure := cmp.Or(
		checkAllowed("priority class", string(pod.PriorityClassName), a.PriorityClasses, "--allow-priority-class"),
		checkAllowed("runtime class", string(pod.RuntimeClassName), a.RuntimeClasses, "--allow-runtime-class"),
	)
	for _, volume := range pod.Volumes {
		if volume.CSI != nil {
			failure = cmp.Or(failure, checkAllowed("CSI driver", volume.CSI.Driver, a.CSIDrivers, "--allow-csi-driver"))
		}
		for _, source := range projections(volume) {
			if token := source.ServiceAccountToken; token != nil {
				failure = cmp.Or(failure, checkAllowed("token audience", token.Audience, a.TokenAudiences, "--allow-token-audience"))
			}
		}
	}
	return failure
}

func checkAllowed(what, name string, allowed []string, flag string) *v1alpha1.Failure {
	if name == "" || slices.Contains(allowed, name) {
		return nil
	}
	return invalidSettings("the %s %.100q is not among those that apps may use, which are %q; remove it, or ask the administrator to add it with the operator's %s",
		what, name, allowed, flag)
}

// CheckLoadTimeout refuses a loadTimeout above the administrator's ceiling.
func CheckLoadTimeout(settings v1alpha1.Settings, ceiling time.Duration) *v1alpha1.Failure {
	if settings.LoadTimeout.Or(0) <= ceiling {
		return nil
	}
	return invalidSettings("loadTimeout is %s and the limit is %s; lower it, or ask the administrator to raise the operator's --max-load-timeout",
		settings.LoadTimeout, ceiling)
}

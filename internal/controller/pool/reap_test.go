package pool

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func TestWhichPooledPodsAreDeleted(t *testing.T) {
	due, early := inspection{due: now, calls: "5"}, inspection{due: now.Add(time.Second), calls: "5"}
	quiet, busy := &guard.Report{State: guard.Loaded}, &guard.Report{State: guard.Loaded, InFlight: 1}
	afterIdleTimeout := func(calls string) inspection {
		return inspection{due: now.Add(time.Minute + fissionReaperLead), calls: calls}
	}
	for name, c := range map[string]struct {
		pod      observedPod
		replicas int32
		want     verdict
	}{
		"a new pod":                     {want: verdict{next: inspection{due: now.Add(guard.FailureLinger)}}},
		"a pod that is not due":         {pod: observedPod{last: early}, want: verdict{next: early}},
		"a pod that Fission released":   {pod: observedPod{released: true}, want: verdict{cause: idle}},
		"a pod that restarted":          {pod: observedPod{restarted: true, last: early}, want: verdict{cause: restarted}},
		"no call since the last probe":  {pod: observedPod{last: due, report: quiet, calls: "5"}, want: verdict{idle, afterIdleTimeout("5")}},
		"calls since the last probe":    {pod: observedPod{last: due, report: quiet, calls: "6"}, want: verdict{next: afterIdleTimeout("6")}},
		"a call in flight":              {pod: observedPod{last: due, report: busy, calls: "5"}, want: verdict{next: afterIdleTimeout("5")}},
		"a guard that does not answer":  {pod: observedPod{last: due, calls: "5"}, want: verdict{next: afterIdleTimeout("5")}},
		"routers that cannot be read":   {pod: observedPod{last: inspection{due: now}, report: quiet}, want: verdict{next: afterIdleTimeout("")}},
		"a pod that a rollout needs":    {observedPod{last: due, report: quiet, calls: "5"}, 1, verdict{next: afterIdleTimeout("5")}},
		"code that did not load":        {pod: observedPod{last: due, report: &guard.Report{State: guard.Failed}}, want: verdict{loadFailed, afterIdleTimeout("")}},
		"a pod that was just taken":     {pod: observedPod{specializing: true}, want: verdict{next: inspection{due: now.Add(fission.SpecializeTimeout), specializing: true}}},
		"a pod that never got its code": {pod: observedPod{specializing: true, last: inspection{due: now, specializing: true}}, want: verdict{cause: neverLoaded}},
		"a pod that got its code late":  {pod: observedPod{last: inspection{due: now, specializing: true}}, want: verdict{next: inspection{due: now.Add(guard.FailureLinger)}}},
	} {
		instance := v1alpha1.Instance{Replicas: c.replicas, Makeup: v1alpha1.Makeup{MaxPods: 1, IdleSeconds: 60}}
		NewWithT(t).Expect(judgePods(instance, []observedPod{c.pod}, now)).To(Equal([]verdict{c.want}), name)
	}
}

func TestOnlyWorkingPodsCountTowardsTheMaximum(t *testing.T) {
	var causes []cause
	for _, verdict := range judgePods(v1alpha1.Instance{Makeup: v1alpha1.Makeup{MaxPods: 1}}, []observedPod{{restarted: true}, {specializing: true}, {}, {}}, now) {
		causes = append(causes, verdict.cause)
	}
	NewWithT(t).Expect(causes).To(Equal([]cause{restarted, "", "", surplus}))
}

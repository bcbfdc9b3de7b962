package rollout_test

import (
	"maps"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
)

const takenPath = "/taken"

// platformState is the part of the world that can stand in an app's way.
type platformState struct {
	platform, executor, checkFailure *v1alpha1.Failure
	path                             string
	// podQuota is 0 for none.
	podQuota int64
	// refusedKind is the kind whose writes fail, and refusal the first such write of the last pass.
	refusedKind string
	refusal     *string
}

func (w *world) refuses(kind, subject string) bool {
	if w.refusedKind == kind && w.refusal == nil {
		w.refusal = &subject
	}
	return w.refusedKind == kind
}

func (w *world) observePlatform(obs *rollout.Observation) {
	obs.PlatformFailure, obs.ExecutorFailure, obs.Checkpoint = w.platform, w.executor, rollout.CheckpointOf(w.app)
	if w.refusal != nil {
		obs.WriteFailure, obs.WriteFailureSubject = v1alpha1.Failuref(v1alpha1.ReasonWriteFailed, "denied"), *w.refusal
	}
	if w.path == takenPath {
		obs.Route.Failure = v1alpha1.Failuref(v1alpha1.ReasonRouteConflict, "another app has it")
	}
	if w.podQuota == 0 {
		return
	}
	var pods []corev1.Pod
	for _, name := range slices.Sorted(maps.Keys(w.functions)) {
		pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.AppLabel: "app", v1alpha1.InstanceLabel: name}}}
		pods = append(pods, slices.Repeat([]corev1.Pod{pod}, int(w.functions[name].pods))...)
	}
	count := func(n int64) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(n, resource.DecimalSI)}
	}
	obs.Budget = quota.NewBudget([]corev1.ResourceQuota{{
		Spec:   corev1.ResourceQuotaSpec{Hard: count(w.podQuota)},
		Status: corev1.ResourceQuotaStatus{Hard: count(w.podQuota), Used: count(int64(len(pods)))},
	}}, nil, pods)
	for _, instance := range w.app.Status.Instances {
		if !rollout.Live(instance) && instance.Served {
			obs.LeavingInstances = append(obs.LeavingInstances, instance.Name)
		}
	}
}

// checkDecision holds what a decision starts and promotes against what stood in the way.
func (w *world) checkDecision(obs rollout.Observation) {
	before, after := &w.app.Status, &w.plan.Status
	for _, instance := range after.Instances {
		at := slices.IndexFunc(before.Instances, func(i v1alpha1.Instance) bool { return i.Name == instance.Name })
		if at < 0 && rollout.Live(instance) && w.functions[instance.Name] == nil {
			w.checkStart(obs, instance)
		}
		verified := at >= 0 && before.Instances[at].State == v1alpha1.InstanceStarting && instance.State == v1alpha1.InstanceServing
		if verified && obs.NeedsChecks(before.Instances[at]) && !w.functions[instance.Name].checked {
			w.t.Fatalf("%s serves without having passed its checks", instance.Name)
		}
	}
	arrived := after.Stable != nil && before.Stable != nil && after.Stable.Revision != before.Stable.Revision
	// Going back from a failing release ends where it began, whatever that was.
	if arrived && after.Rollback != nil && !after.Previous.MayReturn && w.app.Spec.PinnedRevision == "" && slices.Contains(after.Rollback.Avoids, after.Stable.Revision) {
		w.t.Fatalf("%s was rolled back, and serves again", after.Stable.Revision)
	}
}

func (w *world) checkStart(obs rollout.Observation, instance v1alpha1.Instance) {
	if obs.PlatformFailure != nil || obs.ExecutorFailure != nil || obs.Budget.FitInstance(quota.Need{Pods: 1}) != nil {
		w.t.Fatalf("%s was started though no pod could come of it", instance.Name)
	}
	if w.upgrade == rollout.UpgradeGranted {
		return
	}
	for _, serving := range w.app.Status.Instances {
		upgraded := serving.Makeup
		upgraded.Image, upgraded.Build, upgraded.Builder = instance.Image, instance.Build, instance.Builder
		stillServes := slices.ContainsFunc(w.plan.Status.Instances, func(i v1alpha1.Instance) bool {
			return i.Name == serving.Name && i.State == v1alpha1.InstanceServing
		})
		if stillServes && serving.Revision == instance.Revision && upgraded == instance.Makeup && serving.Image != instance.Image {
			w.t.Fatalf("%s upgrades the app out of its turn", instance.Name)
		}
	}
}

var blockerHappenings = []func(*world, *rand.Rand){
	func(w *world, r *rand.Rand) { w.refusedKind = pick(r, "", "", "Function", "HTTPTrigger") },
	func(w *world, r *rand.Rand) {
		w.platform = pick(r, nil, anyFailure(r, v1alpha1.ReasonFissionNotInstalled))
	},
	func(w *world, r *rand.Rand) {
		w.executor = pick(r, nil, anyFailure(r, v1alpha1.ReasonExecutorUnavailable))
	},
	func(w *world, r *rand.Rand) { w.path = pick(r, "", "/moved", takenPath) },
	func(w *world, r *rand.Rand) { w.podQuota = pick[int64](r, 0, 0, 1, 2, 4) },
	func(w *world, r *rand.Rand) {
		w.app.Spec.Checks = pick(r, nil, []v1alpha1.Check{{Body: "a"}}, []v1alpha1.Check{{Body: "b"}})
		w.checkFailure = anyFailure(r, v1alpha1.ReasonCheckFailed)
	},
	func(w *world, r *rand.Rand) {
		if w.makeup.Pool, w.makeup.MaxPods, w.makeup.IdleSeconds, w.minReplicas = "", 0, 0, 1; r.IntN(2) == 0 {
			w.makeup.Pool, w.makeup.MaxPods, w.makeup.IdleSeconds, w.minReplicas = "pool", pick[int32](r, 5, 10), 120, 0
		}
	},
	func(w *world, r *rand.Rand) { w.inFlight = pick[int64](r, 0, 3) },
}

package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func anyRevision(r *rand.Rand) string { return pick(r, "app-a", "app-b", "app-c", "app-d") }

func anyFailure(r *rand.Rand, reasons ...string) *v1alpha1.Failure {
	if r.IntN(2) == 0 {
		return nil
	}
	return &v1alpha1.Failure{Reason: pick(r, reasons...), Message: "trouble"}
}

func anyCanary(r *rand.Rand) *v1alpha1.Canary {
	weight := func() int32 { return pick[int32](r, 0, 1, 50, 99, 100) }
	canary := &v1alpha1.Canary{Preview: new(r.IntN(2) == 0), Mirror: pick(r, nil, nil, &v1alpha1.Mirror{})}
	switch r.IntN(3) {
	case 0:
		return nil
	case 1:
		canary.Weight = new(weight())
	default:
		for range 1 + r.IntN(3) {
			canary.Steps = append(canary.Steps, v1alpha1.CanaryStep{Weight: weight(), Pause: pick[v1alpha1.Duration](r, "", "10s", "2m")})
		}
	}
	return canary
}

// happenings is all that people, pods, routers and time can do.
var happenings = []func(*world, *rand.Rand){
	func(w *world, r *rand.Rand) { w.code = anyRevision(r) },
	func(w *world, r *rand.Rand) { w.code = anyRevision(r); w.rest() },
	func(w *world, r *rand.Rand) { w.app.Spec.Canary = anyCanary(r) },
	func(w *world, r *rand.Rand) { w.app.Spec.PinnedRevision = pick(r, "", "", "", anyRevision(r)) },
	func(w *world, r *rand.Rand) { w.app.Spec.Suspend = new(r.IntN(4) == 0) },
	func(w *world, r *rand.Rand) { w.app.Spec.RevisionHistoryLimit = new(r.Int32N(3)) },
	func(w *world, r *rand.Rand) { w.minReplicas = 1 + r.Int32N(3) },
	func(w *world, r *rand.Rand) {
		w.request(pick(r, v1alpha1.RequestPromote, v1alpha1.RequestPromoteFull, v1alpha1.RequestAbort, v1alpha1.RequestRollback, v1alpha1.RequestRetry),
			pick(r, w.code, anyRevision(r)))
	},
	func(w *world, r *rand.Rand) {
		w.sourceFailure = pick(r, nil, anyFailure(r, v1alpha1.ReasonSyntaxError, v1alpha1.ReasonReferenceNotFound))
	},
	func(w *world, r *rand.Rand) {
		w.trouble[pick(r, anyRevision(r), "next")] = anyFailure(r, v1alpha1.ReasonLoadFailed, v1alpha1.ReasonImagePullFailed, v1alpha1.ReasonUnschedulable)
	},
	func(w *world, r *rand.Rand) { w.makeup.Image = pick(r, "image", "next") },
	func(w *world, r *rand.Rand) { w.makeup.Inputs = fmt.Sprint(r.Int()) },
	func(w *world, r *rand.Rand) {
		w.upgrade = pick(r, rollout.UpgradeGranted, rollout.UpgradeQueued, rollout.UpgradePaused)
	},
	func(w *world, r *rand.Rand) { w.pressure = r.IntN(3) == 0 },
	func(w *world, r *rand.Rand) {
		w.verdict = pick(r, v1alpha1.VerdictNoWorse, v1alpha1.VerdictWorse, v1alpha1.VerdictTooLittleData, v1alpha1.VerdictUnavailable)
	},
	func(w *world, r *rand.Rand) { w.raise(anyRevision(r), "KeyError", r.Int32N(8), 1+r.Int64N(9)) },
	func(w *world, r *rand.Rand) {
		w.copies.Calls, w.copies.Failed = pick(r, 0, 50, 100), pick(r, 0, 0, 1, 9)
	},
	func(w *world, r *rand.Rand) { w.call(pick(r, time.Second, callTimeout)) },
	func(w *world, r *rand.Rand) {
		w.now = w.now.Add(pick(r, time.Second, 3*time.Second, warmPeriod, 11*time.Minute))
	},
	func(w *world, _ *rand.Rand) { w.startPods() },
	func(w *world, _ *rand.Rand) { w.syncRouters() },
	func(w *world, _ *rand.Rand) { w.until(w.startPods) },
	func(w *world, _ *rand.Rand) { w.rest() },
	func(w *world, _ *rand.Rand) { w.decide() },
}

type seeded struct {
	*testing.T
	seed uint64
}

func (s seeded) Fatalf(format string, args ...any) {
	s.Helper()
	s.T.Fatalf("seed %d: %s", s.seed, fmt.Sprintf(format, args...))
}

// The world checks at every step that weights add up, that only loaded code is
// routed, and that nothing routed or busy is removed. Here every sequence must also settle.
func TestEverySequenceIsSafeAndSettles(t *testing.T) {
	for seed := range uint64(1000) {
		r, w := rand.New(rand.NewPCG(seed, 0)), newWorld(seeded{t, seed})
		possible := happenings
		if seed%3 == 0 {
			w.sources, possible = map[string]string{"app-b": "b", "app-c": "c", "app-d": "c", "app-last": "last"}, slices.Concat(happenings, buildHappenings)
		}
		if seed%2 == 0 {
			possible = slices.Concat(possible, blockerHappenings)
		}
		for range 80 {
			pick(r, possible...)(w, r)
			if r.IntN(3) > 0 {
				w.reconcile()
			}
		}
		if seed%4 > 0 {
			expectToSettle(w)
		}
		w.refusedKind = ""
		w.app.DeletionTimestamp = &metav1.Time{Time: w.now}
		if w.rest().wait(5 * time.Minute); len(w.functions)+len(w.app.Status.Instances)+len(rollout.BuildsUnderWay(&w.app.Status)) > 0 || w.trigger().Routes != nil {
			w.t.Fatalf("deletion left something: %+v", w.app.Status)
		}
	}
}

func expectToSettle(w *world) {
	// However it is held up, an app that has its turn to upgrade must give it back.
	w.upgrade = rollout.UpgradeGranted
	for waited := 0; w.refusedKind != "" && w.executor == nil && !w.hangs && w.rest().plan.Upgrading; waited++ {
		if w.wait(time.Second); waited > 60 {
			w.t.Fatalf("the app keeps its turn: %+v", w.app.Status)
		}
	}

	clear(w.trouble)
	w.platformState = platformState{}
	w.buildTrouble, w.hangs = nil, false
	w.verdict = v1alpha1.VerdictNoWorse
	w.errors, w.app.Status.Errors = nil, nil // They would take an hour to age out.
	w.rest().wait(30 * time.Minute)
	if w.reconcile() || !w.plan.WakeAt.IsZero() || w.plan.Poll != 0 {
		w.t.Fatalf("the app is still at work: %+v", w.app.Status)
	}
	waitsForPeople := w.reason() == v1alpha1.ReasonAwaitingPromotion || w.reason() == v1alpha1.ReasonSuspended
	if w.condition(v1alpha1.ConditionReconciling).Status == metav1.ConditionTrue && !waitsForPeople {
		w.t.Fatalf("the app is stuck: %+v", w.app.Status)
	}

	// From wherever it is, good new code gets all traffic, and nothing else stays.
	w.app.Spec, w.sourceFailure = v1alpha1.FunctionAppSpec{}, nil
	w.push("app-last").wait(5 * time.Minute)
	if w.reason() != v1alpha1.ReasonDeployed || w.shares()["app-last"] != 100 || len(w.functions) != 1 {
		w.t.Fatalf("new code did not take over: %+v", w.app.Status)
	}
}

package rollout_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// restore drops what a backup drops, and returns a function that brings the revisions back.
func (w *world) restore() (revisionsArrive func()) {
	names := slices.Collect(maps.Keys(w.revisions))
	w.app.Status, w.app.UID, w.restarted = v1alpha1.FunctionAppStatus{}, w.app.UID+"'", w.now
	metav1.SetMetaDataAnnotation(&w.app.ObjectMeta, v1alpha1.CheckpointAnnotation, w.checkpoint.String())
	clear(w.revisions)
	return func() {
		for _, name := range names {
			if _, exists := w.revisions[name]; !exists {
				w.revisions[name] = v1alpha1.FunctionRevisionStatus{}
			}
		}
	}
}

func TestARestoreChangesNothing(t *testing.T) {
	for seed := range uint64(300) {
		r, w := rand.New(rand.NewPCG(seed, 1)), newWorld(seeded{t, seed}).rest()
		for range 12 {
			switch w.verdict = pick(r, v1alpha1.VerdictNoWorse, v1alpha1.VerdictNoWorse, v1alpha1.VerdictWorse); r.IntN(4) {
			case 0:
				w.app.Spec.Canary = anyCanary(r)
			case 1:
				w.request(pick(r, v1alpha1.RequestTypes()...), pick(r, w.code, anyRevision(r)))
			default:
				w.code = anyRevision(r)
			}
			w.rest()
		}
		w.verdict = v1alpha1.VerdictTooLittleData
		state := func() string {
			w.rest().wait(time.Hour)
			facts := []any{w.trigger(), w.reason(), w.app.Status.Rejection, w.app.Status.Rollback, slices.Sorted(maps.Keys(w.functions))}
			for _, name := range slices.Sorted(maps.Keys(w.revisions)) {
				record := w.revisions[name]
				facts = append(facts, []any{name, record.Number, record.Phase, record.RolledBack, record.Failure})
			}
			text, _ := json.Marshal(facts)
			return string(text)
		}
		before := state()
		revisionsArrive := w.restore()
		w.rest().wait(pick(r, 0, rollout.RestoreTimeout-time.Second))
		revisionsArrive()
		if after := state(); after != before {
			w.t.Fatalf("before:\n%s\nafter:\n%s", before, after)
		}
	}
}

// aborted returns a world in which app-a serves, and the spec names app-b, whose canary was aborted.
func aborted(t *testing.T) (*world, Gomega) {
	w, g := serving(t)
	w.app.Spec.Canary = &v1alpha1.Canary{Weight: new(int32(10))}
	w.push("app-b").request(v1alpha1.RequestAbort, "app-b")
	return w.rest().wait(time.Minute), g
}

func TestAnAppThatIsRestoredAloneIsDeployedAfresh(t *testing.T) {
	w, g := aborted(t)
	revisionsArrive := w.restore()
	clear(w.functions)
	w.written = []rollout.Routing{{}}
	g.Expect(w.rest().reason()).To(Equal(v1alpha1.ReasonRestoring))
	g.Expect(w.wait(rollout.RestoreTimeout).shares()).To(Equal(shares{"app-b": 100}))
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))

	revisionsArrive()
	g.Expect(w.rest().shares()).To(Equal(shares{"app-a": 100}), "the rest of the backup came after all")
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonAborted))
}

func TestASuspendedAppServesAgainAfterARestore(t *testing.T) {
	w, g := aborted(t)
	w.app.Spec.Suspend = new(true)
	w.rest().restore()()
	g.Expect(w.rest().app.Status).To(And(HaveField("Stable.Revision", "app-a"), HaveField("Phase", v1alpha1.PhaseSuspended)))
}

func TestARestoredInstanceWaitsForWhatItsPodsNeed(t *testing.T) {
	for waited, givenUp := range map[time.Duration]bool{45 * time.Second: false, 2 * time.Minute: true} {
		w, g := aborted(t)
		instance := w.app.Status.Stable.FunctionName
		w.restore()()
		w.written, w.trouble["app-a"] = []rollout.Routing{{}}, v1alpha1.Failuref(v1alpha1.ReasonPodRefused, "no ServiceAccount")
		w.functions[instance].loaded = false
		g.Expect(w.rest().wait(waited).reason()).To(Equal(v1alpha1.ReasonPodRefused))

		delete(w.trouble, "app-a")
		g.Expect(w.rest().wait(time.Minute).shares()).To(Equal(shares{"app-a": 100}))
		replaced := w.app.Status.Stable.FunctionName != instance
		g.Expect(replaced).To(Equal(givenUp), "after %s", waited)
	}
}

func TestNewCodeEndsARestoreThatCannotSucceed(t *testing.T) {
	w, g := aborted(t)
	w.restore()()
	clear(w.functions)
	w.written, w.trouble["app-a"] = []rollout.Routing{{}}, v1alpha1.Failuref(v1alpha1.ReasonLoadFailed, "no module")
	g.Expect(w.rest().reason()).To(Equal(v1alpha1.ReasonLoadFailed))
	g.Expect(w.push("app-c").shares()).To(Equal(shares{"app-c": 100}))
}

func TestACheckpointCountsOnlyForItsOwnApp(t *testing.T) {
	w, g := aborted(t)
	w.restore()
	copied := w.app.DeepCopy()
	copied.Namespace = "other"
	g.Expect(rollout.CheckpointOf(copied)).To(BeNil())

	forged := rollout.CheckpointOf(w.app)
	forged.Stable.Instance = "someone-elses"
	w.app.Annotations[v1alpha1.CheckpointAnnotation] = forged.String()
	g.Expect(rollout.CheckpointOf(w.app).Names("someone-elses")).To(BeFalse())
}

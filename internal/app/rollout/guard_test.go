package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

func (w *world) stable() (instance v1alpha1.Instance) {
	for _, instance = range w.app.Status.Instances {
		if instance.Name == w.app.Status.Stable.FunctionName {
			break
		}
	}
	return instance
}

func TestADamagedInstanceIsReplacedOutOfTurnOnlyIfItsGuardIsOutdated(t *testing.T) {
	for name, damage := range map[string]func(*world, string){
		"an object is edited":  func(w *world, instance string) { w.functions[instance].damaged = true },
		"all objects are gone": func(w *world, instance string) { delete(w.functions, instance) },
	} {
		for guard, started := range map[string]int{"": 1, "next": 2} {
			w, g := serving(t)
			w.makeup.Guard, w.upgrade = guard, rollout.UpgradePaused
			g.Expect(w.rest().app.Status.InstancesStarted).To(BeEquivalentTo(1))
			damage(w, w.stable().Name)
			g.Expect(w.rest().app.Status.InstancesStarted).To(BeEquivalentTo(started), name)
			g.Expect(w.stable().Guard).To(Equal(guard), name)
		}
	}
}

func TestAnUrgentReplacementGetsTheBuildThatItsGuardNeedsAndKeepsItsImages(t *testing.T) {
	g, w := NewWithT(t), newWorld(t)
	w.sources = map[string]string{"app-a": "plugin"}
	w.rest()
	w.sources["app-a"], w.makeup.Guard, w.makeup.Image, w.upgrade = "program", "next", "next", rollout.UpgradePaused
	g.Expect(w.rest().stable().Build).To(Equal("plugin-image"))

	w.makeup.Inputs = "rotated"
	g.Expect(w.rest().stable().Makeup).To(Equal(v1alpha1.Makeup{
		Image: "image", Builder: "builder-image", Build: "program-image", Guard: "next", Inputs: "rotated",
	}))
}

func TestANewGuardNeverRunsInAnEarlierGuardsPool(t *testing.T) {
	g, w := NewWithT(t), newWorld(t)
	w.makeup.Pool, w.makeup.MaxPods, w.makeup.IdleSeconds, w.minReplicas = "pool", 1, 120, 0
	w.rest()
	w.makeup.Guard, w.makeup.Pool, w.code = "next", "next", "app-b"
	w.until()
	g.Expect(w.app.Status.Instances).To(HaveEach(Or(HaveField("Guard", ""), HaveField("Pool", "next"))))
}

func TestNewConcurrencyWaitsForNoTurn(t *testing.T) {
	w, g := serving(t)
	w.makeup.Concurrency, w.upgrade = 8, rollout.UpgradePaused
	g.Expect(w.rest().stable()).To(And(HaveField("Concurrency", int32(8)), HaveField("Revision", "app-a")))
}

func TestACrashLoopOfWorkersIsReportedAtABoundedRateAndChangesNoCondition(t *testing.T) {
	g, w := NewWithT(t), newWorld(t)
	w.makeup.IdleSeconds, w.minReplicas = 120, 0
	conditions, function := w.rest().app.Status.Conditions, w.functions[w.stable().Name]
	w.events = nil
	crash := func(reason string) {
		function.workerRestart = &rollout.Restart{At: w.now, Reason: reason}
		w.rest().wait(1100 * time.Millisecond)
	}
	for range 10 {
		crash("RuntimeExit")
	}
	crash("RuntimeHang")
	g.Expect(w.events).To(HaveExactElements(HaveField("Reason", "RuntimeExit")))
	g.Expect(w.wait(time.Hour).events).To(HaveExactElements(HaveField("Reason", "RuntimeExit"), HaveField("Reason", "RuntimeHang")))
	g.Expect(w.app.Status.Conditions).To(Equal(conditions))
}

package rollout_test

import (
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// builders is the part of the world that builds.
type builders struct {
	// sources names the code of each revision that is built. Two that differ only in settings share one.
	sources map[string]string
	// buildTrouble is what befalls builds, and hangs keeps them running.
	buildTrouble *v1alpha1.Failure
	hangs        bool

	builds map[string]rollout.Build
	begun  int
}

func (w *world) withBuilds(makeup v1alpha1.Makeup, revision string) v1alpha1.Makeup {
	if source := w.sources[revision]; source != "" {
		makeup.Builder, makeup.Build = "builder-"+makeup.Image, source+"-"+makeup.Image
	}
	return makeup
}

func (w *world) buildKeys(revision string) map[string]string {
	keys := map[string]string{}
	for _, instance := range w.app.Status.Instances {
		if instance.Revision == revision {
			keys[instance.Builder] = w.withBuilds(instance.Makeup, revision).Build
		}
	}
	return keys
}

func (w *world) applyBuilds() {
	underWay := map[string]bool{}
	for _, release := range rollout.BuildsUnderWay(&w.app.Status) {
		build := release.Build
		if underWay[build.Name] = true; w.builds[build.Name].Key != "" {
			continue
		}
		if (&rollout.Observation{Builds: w.builds}).Built(build.Key) {
			w.t.Fatalf("%s is built a second time", build.Key)
		}
		w.builds[build.Name] = rollout.Build{Key: build.Key, Stage: v1alpha1.BuildStartingBuilder}
		w.begun++
	}
	maps.DeleteFunc(w.builds, func(name string, b rollout.Build) bool { return !underWay[name] && b.Stage != v1alpha1.BuildSucceeded })
}

func (w *world) runBuilds() bool {
	before := maps.Clone(w.builds)
	for name, build := range w.builds {
		if build.Stage != v1alpha1.BuildSucceeded && build.Failure == nil {
			build = rollout.Build{Key: build.Key, Stage: v1alpha1.BuildRunning, Pods: 1, Ready: true, Failure: w.buildTrouble}
			if build.Failure == nil && !w.hangs {
				build = rollout.Build{Key: build.Key, Stage: v1alpha1.BuildSucceeded}
			}
			w.builds[name] = build
		}
	}
	return !maps.Equal(before, w.builds)
}

var buildHappenings = []func(*world, *rand.Rand){
	func(w *world, r *rand.Rand) {
		w.hangs = r.IntN(3) == 0
		w.buildTrouble = anyFailure(r, v1alpha1.ReasonBuildFailed, v1alpha1.ReasonBuildInterrupted, v1alpha1.ReasonUnschedulable)
	},
	func(w *world, _ *rand.Rand) { clear(w.builds) },
}

func TestANewBuilderWaitsItsTurnAndHoldsUpNoRotation(t *testing.T) {
	g, w := NewWithT(t), newWorld(t)
	w.sources = map[string]string{"app-a": "a"}
	w.rest()
	upToDate := func() string { return w.rest().condition(v1alpha1.ConditionUpToDate).Reason }

	w.makeup.Image, w.upgrade = "next", rollout.UpgradeQueued
	g.Expect(upToDate()).To(Equal(v1alpha1.ReasonUpgradeQueued))
	g.Expect(w.begun).To(Equal(1))

	w.upgrade, w.hangs = rollout.UpgradeGranted, true
	g.Expect(upToDate()).To(Equal(v1alpha1.ReasonBuilding))
	g.Expect(w.plan.Upgrading).To(BeTrue())
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))

	w.makeup.Inputs = "rotated"
	w.rest()
	g.Expect(w.app.Status.Instances).To(ContainElement(And(
		HaveField("Name", w.app.Status.Stable.FunctionName), HaveField("Inputs", "rotated"), HaveField("Build", "a-image"))))

	w.wait(11 * time.Minute)
	g.Expect(upToDate()).To(Equal(v1alpha1.ReasonDeadlineExceeded))
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))
	g.Expect(w.builds).To(HaveLen(1))

	w.hangs = false
	w.request(v1alpha1.RequestRetry, "app-a")
	g.Expect(upToDate()).To(Equal(v1alpha1.ReasonUpToDate))
	g.Expect(w.app.Status.Stable.Build.Key).To(Equal("a-next"))
}

package rollout_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

type shares = map[string]int32

// serving returns a world in which app-a has all traffic.
func serving(t *testing.T) (*world, Gomega) { return newWorld(t).rest(), NewWithT(t) }

func TestOldRevisionStaysUntilEveryRouterHasSwitched(t *testing.T) {
	w, g := serving(t)
	w.code = "app-b"
	w.until(w.startPods)
	w.now = w.now.Add(time.Hour)
	w.until(w.startPods)

	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonShifting))
	g.Expect(w.functions).To(HaveLen(2))
	g.Expect(w.rest().wait(warmPeriod - time.Second).functions).To(HaveLen(2))
	g.Expect(w.wait(time.Second).functions).To(HaveLen(1))
}

func TestTrafficWaitsUntilADeploymentCountsItsPod(t *testing.T) {
	w, g := serving(t)
	w.deploymentsLag = true
	g.Expect(w.push("app-b").reason()).To(Equal(v1alpha1.ReasonVerifying))
	w.deploymentsLag = false
	g.Expect(w.rest().app.Status.Stable.Revision).To(Equal("app-b"))
}

func TestOldRevisionWaitsAMinuteAtMostForTimersAndQueuesToHear(t *testing.T) {
	w, g := serving(t)
	w.pressure, w.callersLag = true, true
	g.Expect(w.push("app-b").wait(59 * time.Second).functions).To(HaveLen(2))
	g.Expect(w.wait(time.Second).functions).To(HaveLen(1))

	g.Expect(w.push("app-c").wait(10 * time.Second).functions).To(HaveLen(2))
	w.callersLag = false
	g.Expect(w.rest().functions).To(HaveLen(1))
}

func TestBusyRevisionDrainsForAtMostItsLongestCallAndAMargin(t *testing.T) {
	w, g := serving(t)
	w.call(time.Hour)
	old := w.app.Status.Stable.FunctionName
	w.push("app-b").wait(longestCall + 29*time.Second)
	g.Expect(w.functions).To(HaveKey(old))

	w.now = w.now.Add(time.Second)
	w.decide()
	g.Expect(w.app.Status.Instances).To(ContainElement(And(HaveField("Name", old), HaveField("State", v1alpha1.InstanceRemoving))))
}

func TestWarmRevisionGivesWayToQuota(t *testing.T) {
	w, g := serving(t)
	w.push("app-b").wait(5 * time.Second)
	w.pressure = true
	g.Expect(w.rest().functions).To(HaveLen(1))
}

func TestGoingBackToAWarmRevisionStartsNoPod(t *testing.T) {
	w, g := serving(t)
	old := w.app.Status.Stable.FunctionName
	w.push("app-b")
	w.code = "app-a"
	w.reconcile()
	g.Expect(w.trigger().Weights).To(Equal(shares{old: 100}))
}

func TestRevertSkipsStepsButWhatWasRevertedDoesNot(t *testing.T) {
	w, g := serving(t)
	w.push("app-b")
	w.app.Spec.Canary = &v1alpha1.Canary{Weight: new(int32(10))}

	g.Expect(w.push("app-a").shares()).To(Equal(shares{"app-a": 100}))
	g.Expect(w.push("app-b").shares()).To(Equal(shares{"app-a": 90, "app-b": 10}))
}

func TestCandidateHasCapacityForItsShareFirst(t *testing.T) {
	w, g := serving(t)
	w.functions[w.app.Status.Stable.FunctionName].pods = 8
	w.app.Spec.Canary, w.code = &v1alpha1.Canary{Weight: new(int32(50))}, "app-b"
	w.reconcile()
	candidate := w.functions[w.app.Status.Instances[1].Name]
	g.Expect(candidate.wanted).To(BeEquivalentTo(4))

	candidate.loaded, candidate.pods = true, 3
	g.Expect(w.until(w.syncRouters).shares()).To(Equal(shares{"app-a": 100}))
	candidate.pods = 4
	g.Expect(w.until(w.syncRouters).shares()).To(Equal(shares{"app-a": 50, "app-b": 50}))
}

func TestSuspensionFreezesAStepsTimer(t *testing.T) {
	w, g := serving(t)
	w.app.Spec.Canary = &v1alpha1.Canary{Steps: []v1alpha1.CanaryStep{{Weight: 10, Pause: "1m"}}}
	w.push("app-b").wait(40 * time.Second)
	w.app.Spec.Suspend = new(true)
	w.rest().wait(time.Hour)
	w.app.Spec.Suspend = nil

	g.Expect(w.rest().wait(19 * time.Second).shares()).To(HaveKeyWithValue("app-b", int32(10)))
	g.Expect(w.wait(time.Second).shares()).To(Equal(shares{"app-b": 100}))
}

func TestBlockedInstanceIsWithdrawnAndTriedAgain(t *testing.T) {
	w, g := serving(t)
	w.trouble["app-b"] = &v1alpha1.Failure{Reason: v1alpha1.ReasonImagePullFailed, Message: "no such image"}
	g.Expect(w.push("app-b").functions).To(HaveLen(1), "it must not hold one of Fission's workers")
	g.Expect(w.wait(9 * time.Minute).condition(v1alpha1.ConditionReconciling).Reason).To(Equal(v1alpha1.ReasonImagePullFailed))
	g.Expect(w.wait(time.Minute).condition(v1alpha1.ConditionStalled).Reason).To(Equal(v1alpha1.ReasonImagePullFailed))

	clear(w.trouble)
	g.Expect(w.wait(time.Minute).shares()).To(Equal(shares{"app-b": 100}))
}

func TestFissionThatMakesNoPodIsNamed(t *testing.T) {
	w, g := serving(t)
	w.code = "app-b"
	w.until()
	w.now = w.now.Add(time.Minute)
	g.Expect(w.until().reason()).To(Equal(v1alpha1.ReasonPodRefused))
	g.Expect(w.wait(time.Minute).reason()).To(Equal(v1alpha1.ReasonDeployed))
}

func TestBrokenImageNeitherReachesAnAppNorHoldsUpItsRotation(t *testing.T) {
	w, g := serving(t)
	w.makeup.Image, w.trouble["next"] = "next", &v1alpha1.Failure{Reason: v1alpha1.ReasonLoadFailed, Message: "no interpreter"}
	g.Expect(w.rest().condition(v1alpha1.ConditionUpToDate).Reason).To(Equal(v1alpha1.ReasonLoadFailed))
	g.Expect(w.plan.Upgrading).To(BeFalse(), "it must give its turn to the next app")

	w.makeup.Inputs = "rotated"
	w.rest().wait(time.Minute)
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))
	g.Expect(w.app.Status.Instances).To(ConsistOf(HaveField("Makeup", v1alpha1.Makeup{Image: "image", Inputs: "rotated"})))
}

func TestLostStatusCostsNoCall(t *testing.T) {
	w, g := serving(t)
	w.app.Status, w.app.UID = v1alpha1.FunctionAppStatus{}, "restored"
	w.until(w.syncRouters)
	w.now = w.now.Add(45 * time.Second)
	g.Expect(w.until(w.syncRouters).shares()).To(Equal(shares{"app-a": 100}))

	g.Expect(w.rest().wait(time.Minute).functions).To(HaveLen(1))
	g.Expect(w.reason()).To(Equal(v1alpha1.ReasonDeployed))
}

func TestTheWayBackOutlastsFailedAttempts(t *testing.T) {
	w, g := serving(t)
	w.app.Spec.RevisionHistoryLimit = new(int32(1))
	w.push("app-b").wait(time.Minute)
	for _, broken := range []string{"app-c", "app-d", "app-e"} {
		w.trouble[broken] = &v1alpha1.Failure{Reason: v1alpha1.ReasonLoadFailed, Message: strings.Repeat("é", 5000)}
		w.push(broken)
	}
	g.Expect(w.revisions).To(And(HaveLen(3), HaveKey("app-a"), HaveKey("app-b"), HaveKey("app-e")))
	g.Expect(len(w.app.Status.Failure.Message)).To(BeNumerically("<=", 4096))
	g.Expect(w.condition(v1alpha1.ConditionReady).Message).To(HaveSuffix("kubectl fnapp retry app"))
}

func TestDeletionDoesNotWaitForeverForRouters(t *testing.T) {
	w, g := serving(t)
	w.app.DeletionTimestamp = &metav1.Time{Time: w.now}
	g.Expect(w.until().functions).To(HaveLen(1))
	for range 2 {
		w.now = w.plan.WakeAt
		w.until()
	}
	g.Expect(w.app.Status.Instances).To(BeEmpty())
}

func TestLongestNameGivesAValidInstance(t *testing.T) {
	w := newWorld(t)
	w.app.Name = strings.Repeat("a", 26) + strings.Repeat("-", 36) + "z"
	w.code = w.app.Name + "-0123abcd"
	plan := rollout.Decide(w.observe())
	NewWithT(t).Expect(validation.IsDNS1123Label(plan.Status.Instances[0].Name)).To(BeEmpty())
}

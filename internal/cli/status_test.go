package cli

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestStatusShowsTheStageTheSplitAndTheTimer(t *testing.T) {
	app := hello(atGate, func(app *v1alpha1.FunctionApp) {
		app.Status.Candidate.Step, app.Status.Candidate.PreviewPath = 1, "/team/hello/preview"
		app.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictNoWorse, Message: "Fine."}
	})
	withCluster(t, []client.Object{app}, func(term *terminal) {
		term.run("status fnapp/hello")
		term.Expect(term.stdout()).To(Equal(`App:        team/hello
Stage:      AwaitingPromotion
Detail:     At a gate
Traffic:    90% hello-b (1.1), 10% hello-c
Step:       2 of 2, for 45s of 2m
Analysis:   NoWorse: Fine.
Address:    /team/hello
Preview:    /team/hello/preview
`))
	})
}

func TestTheExitCodeTellsSuccessFromFailure(t *testing.T) {
	for name, c := range map[string]struct {
		state change
		code  int
	}{
		"ready":            {deployed, 0},
		"rejected":         {rejected, 1},
		"at a gate":        {atGate, 2},
		"an unseen change": {func(app *v1alpha1.FunctionApp) { app.Generation++ }, 2},
		"an unseen retry": {func(app *v1alpha1.FunctionApp) {
			rejected(app)
			app.Annotations = map[string]string{v1alpha1.RequestRetry.Annotation(): "hello-c/1"}
		}, 2},
		"promoted but watched": {func(app *v1alpha1.FunctionApp) {
			app.Status.Previous = &v1alpha1.Previous{Revision: "hello-a", Standby: "hello-a-1"}
			app.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictTooLittleData}
		}, 2},
		"watched after a good start": {func(app *v1alpha1.FunctionApp) {
			app.Spec.Canary, app.Status.Previous = nil, &v1alpha1.Previous{Revision: "hello-a", Standby: "hello-a-1"}
			app.Status.Analysis = &v1alpha1.AnalysisStatus{Verdict: v1alpha1.VerdictNoWorse}
		}, 2},
		"watched but never called": {func(app *v1alpha1.FunctionApp) {
			app.Status.Previous = &v1alpha1.Previous{Revision: "hello-a", Standby: "hello-a-1"}
		}, 0},
	} {
		withCluster(t, []client.Object{hello(c.state)}, func(term *terminal) {
			term.Expect(term.run("status hello")).To(Equal(c.code), name)
			term.Expect(term.run("status hello -o json")).To(Equal(c.code), name)
			var printed v1alpha1.FunctionApp
			term.Expect(json.Unmarshal(term.out.Contents(), &printed)).To(Succeed())
			term.Expect(printed.Kind).To(Equal("FunctionApp"))
		})
	}
}

func TestWatchPrintsEachChangeOnceAndEndsWithTheRollout(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate)}, func(term *terminal) {
		exited := term.start("status hello --watch")
		time.Sleep(90 * time.Second)
		term.operate()
		term.Expect(exited).NotTo(Receive())
		term.operate(rejected)
		term.Expect(exited).To(Receive(Equal(1)))
		term.Expect(term.stdout()).To(Equal(`     0s  Traffic            90% hello-b (1.1), 10% hello-c
     0s  AwaitingPromotion  At a gate
  1m30s  Traffic            100% hello-b (1.1)
  1m30s  LoadFailed         main.py:3: [2Jboom again
`))
	})
}

func TestWatchEndsEarly(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate)}, func(term *terminal) {
		term.Expect(term.run("status hello -w --timeout 1m")).To(Equal(2))
		term.Expect(term.stderr()).To(ContainSubstring("Stopped watching at stage AwaitingPromotion"))
		term.Expect(term.start("status hello --until-gate")).To(Receive(Equal(2)))

		exited := term.start("status hello -w")
		term.Expect(term.cluster.Delete(term.ctx, term.app())).To(Succeed())
		term.Expect(<-exited).To(Equal(1))
		term.Expect(term.stderr()).To(Equal("error: the app was deleted\n"))
	})
}

func TestATerminalGetsARunningTimer(t *testing.T) {
	g, out := NewWithT(t), gbytes.NewBuffer()
	log := &progressLog{out: out, terminal: true, began: fakeEpoch}
	log.update(hello(shifting), fakeEpoch)
	log.update(hello(shifting), fakeEpoch.Add(3*time.Second))
	g.Expect(string(out.Contents())).To(HaveSuffix("Shifting for 0s\r\x1b[K     3s  Shifting for 3s"))
}

func TestHistoryListsTheAppsOwnRevisionsInOrder(t *testing.T) {
	withCluster(t, []client.Object{
		hello(),
		revision("hello-b", "1.1", 1, func(r *v1alpha1.FunctionRevision) { r.Status.Phase = v1alpha1.RevisionStable }),
		revision("hello-a", "", 2, func(r *v1alpha1.FunctionRevision) {
			r.Status.Phase, r.Status.Failure = v1alpha1.RevisionRejected, &v1alpha1.Failure{Reason: "SyntaxError", File: "main.py", Line: 3, Message: "bad"}
		}),
		revision("hello-of-a-deleted-namesake", "", 3, func(r *v1alpha1.FunctionRevision) { r.OwnerReferences[0].UID = "other" }),
	}, func(term *terminal) {
		term.Expect(term.run("history hello")).To(BeZero())
		term.Expect(term.stdout()).To(Equal(`NUMBER   REVISION   VERSION   PHASE      TRAFFIC   AGE   NOTE
1        hello-b    1.1       Stable     100%      60m   -
2        hello-a    -         Rejected   -         60m   SyntaxError: main.py:3: bad
`))
		term.Expect(term.run("history hello -o yaml")).To(BeZero())
		term.Expect(term.stdout()).To(ContainSubstring("kind: FunctionRevisionList"))
	})
}

func TestMistakesNameTheirCure(t *testing.T) {
	withCluster(t, []client.Object{hello(), revision("hello-a", "2", 1), revision("hello-b", "1.1", 2)}, func(term *terminal) {
		for line, message := range map[string]string{
			"status":                "name one app: kubectl fnapp status APP",
			"status hello -n other": `namespace other has no FunctionApp "hello"`,
			"status hello -o wide":  "use json or yaml",
			"promote hello":         "has no rollout under way",
			"abort hello":           "run kubectl fnapp rollback hello",
			"retry hello":           "nothing to retry",
			"rollback hello 9":      "kubectl fnapp history hello",
			"rollback hello 2":      "could mean hello-a or hello-b",
		} {
			term.Expect(term.run(line)).To(Equal(1), line)
			term.Expect(term.stderr()).To(ContainSubstring(message))
		}
		term.Expect(term.app().Annotations).To(BeEmpty())
	})
}

func TestCompletion(t *testing.T) {
	withCluster(t, []client.Object{hello(), revision("hello-a", "1.0", 1)}, func(term *terminal) {
		term.run("kubectl_complete-fnapp status he")
		term.Expect(term.stdout()).To(Equal("hello\n:4\n"))
		term.run("kubectl_complete-fnapp rollback hello ")
		term.Expect(term.stdout()).To(Equal("hello-a\t1.0 Retired\n:4\n"))
	})
}

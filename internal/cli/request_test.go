package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

func answer(kind v1alpha1.RequestType, accepted bool) change {
	return func(app *v1alpha1.FunctionApp) {
		app.Status.Requests = []v1alpha1.HandledRequest{
			{Type: kind, Value: app.Annotations[kind.Annotation()], Accepted: accepted, Message: "the operator's words"},
		}
	}
}

func TestEachRequestNamesTheRightRevision(t *testing.T) {
	after := func(previous v1alpha1.Previous) change {
		return func(app *v1alpha1.FunctionApp) { app.Status.Previous = &previous }
	}
	rolledBack := func(app *v1alpha1.FunctionApp) {
		app.Status.Rollback = &v1alpha1.Rollback{Revision: "hello-b", InsteadOf: "hello-c"}
	}
	setBack := func(app *v1alpha1.FunctionApp) { app.Status.Stable.Setback = &v1alpha1.Setback{} }
	for _, c := range []struct {
		state    change
		line     string
		kind     v1alpha1.RequestType
		revision string
	}{
		{atGate, "promote hello", v1alpha1.RequestPromote, "hello-c"},
		{atGate, "promote hello --full", v1alpha1.RequestPromoteFull, "hello-c"},
		{atGate, "abort hello", v1alpha1.RequestAbort, "hello-c"},
		{rejected, "retry hello", v1alpha1.RequestRetry, "hello-c"},
		{rolledBack, "retry hello", v1alpha1.RequestRetry, "hello-c"},
		{setBack, "retry hello", v1alpha1.RequestRetry, "hello-b"},
		{atGate, "rollback hello", v1alpha1.RequestRollback, "hello-b"},
		{after(v1alpha1.Previous{Revision: "hello-0"}), "rollback hello", v1alpha1.RequestRollback, "hello-0"},
		{after(v1alpha1.Previous{Revision: "hello-c", RolledBack: true}), "rollback hello", v1alpha1.RequestRollback, "hello-a"},
		{deployed, "rollback hello hello-0", v1alpha1.RequestRollback, "hello-0"},
		{deployed, "rollback hello 1", v1alpha1.RequestRollback, "hello-0"},
		{deployed, "rollback hello 0.9", v1alpha1.RequestRollback, "hello-0"},
	} {
		withCluster(t, []client.Object{
			hello(c.state), revision("hello-0", "0.9", 1), revision("hello-a", "1.0", 2), revision("hello-b", "1.1", 3), revision("hello-c", "", 4),
		}, func(term *terminal) {
			exited := term.start(c.line)
			term.Expect(term.app().Annotations).To(HaveKeyWithValue(c.kind.Annotation(), MatchRegexp("^"+c.revision+"/.+")), c.line)
			term.operate(answer(c.kind, true))
			term.Expect(exited).To(Receive(BeZero()))
			term.Expect(term.stdout()).To(Equal("the operator's words\n"))
		})
	}
}

func TestARequestReturnsOnlyOnceTheRoutersHaveFollowed(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate)}, func(term *terminal) {
		exited := term.start("abort hello")
		term.operate(answer(v1alpha1.RequestAbort, true), shifting)
		term.Expect(exited).NotTo(Receive())
		term.operate(rejected)
		term.Expect(exited).To(Receive(BeZero()))
	})
}

func TestARefusalFailsAndAnEarlierAnswerDoesNotCount(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate)}, func(term *terminal) {
		exited := term.start("promote hello")
		term.operate(answer(v1alpha1.RequestPromote, false))
		term.Expect(exited).To(Receive(Equal(1)))
		term.Expect(term.stderr()).To(Equal("error: the operator refused: the operator's words\n"))

		term.Expect(term.run("promote hello")).To(Equal(2))
		term.Expect(term.stderr()).To(ContainSubstring("kubectl annotate fnapp hello -n team functionapp.dev/promote-"))
	})
}

func TestARequestThatIsOverwrittenSaysSo(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate)}, func(term *terminal) {
		exited := term.start("promote hello")
		term.operate(func(app *v1alpha1.FunctionApp) { app.Annotations = nil })
		term.Expect(exited).To(Receive(Equal(1)))
		term.Expect(term.stderr()).To(ContainSubstring("someone changed the annotation"))
	})
}

func TestPromoteDoesNotGuessAtACandidateThatIsBeingReplaced(t *testing.T) {
	withCluster(t, []client.Object{hello(atGate, func(app *v1alpha1.FunctionApp) { app.Generation++ })}, func(term *terminal) {
		term.Expect(term.run("promote hello")).To(Equal(1))
		term.Expect(term.app().Annotations).To(BeEmpty())
	})
}

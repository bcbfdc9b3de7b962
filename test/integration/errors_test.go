package integration

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

var keyError = v1alpha1.CallError{Type: "KeyError", Message: "'price'", File: "main.py", Line: 12}

func raising(share float64) simulator.Behaviour {
	return simulator.Behaviour{ErrorRate: share, Raises: &simulator.Exception{
		Type: keyError.Type, Message: keyError.Message, File: keyError.File, Line: int(keyError.Line), Traceback: "Traceback: in main",
	}}
}

func (a testApp) tracebacksOf(name string) []v1alpha1.ErrorSample {
	var revision v1alpha1.FunctionRevision
	Expect(kit.Client.Get(ctx, client.ObjectKey{Namespace: a.Namespace, Name: name}, &revision)).To(Succeed())
	return revision.Status.Errors
}

func mirrored(spec *v1alpha1.FunctionAppSpec) {
	spec.Canary = &v1alpha1.Canary{Mirror: &v1alpha1.Mirror{}}
}

var _ = Describe("An exception", func() {
	It("of a stable app is listed with one event, counted across a restart, and dropped after an hour", func() {
		app := deployApp("hello").script("", raising(1))
		app.calls(3)
		Eventually(app.status).Should(HaveField("Errors", ConsistOf(HaveField("CallError", keyError))))

		restartOperator()
		app.calls(4)
		kit.Clock.Step(30 * time.Second)
		Eventually(app.status).Should(HaveField("Errors", ConsistOf(HaveField("Count", int64(7)))))
		Expect(slices.DeleteFunc(app.events(), func(event string) bool { return !strings.HasPrefix(event, "NewError") })).
			To(ConsistOf(ContainSubstring("main.py:12: KeyError: 'price'")))

		kit.Clock.Step(time.Hour)
		Eventually(app.status).Should(HaveField("Errors", BeEmpty()))
		Expect(app.tracebacksOf(app.Status.Stable.Revision)).To(ConsistOf(HaveField("Traceback", "Traceback: in main")))
		Expect(app.Annotations[v1alpha1.CheckpointAnnotation]).NotTo(ContainSubstring("Traceback"))
	})

	It("that fails a check is named in place of the reply", func() {
		app := deployApp("hello").script("v2", raising(1))
		app.edit(release("v2"), func(spec *v1alpha1.FunctionAppSpec) { spec.Checks = []v1alpha1.Check{{}} })
		Expect(app.awaitReason(v1alpha1.ReasonCheckFailed)).To(And(HavePrefix("main.py:12: checks[0]"), ContainSubstring("500 for KeyError: 'price'")))
		Expect(app.tracebacksOf(app.Status.Rejection.Revision)).To(HaveLen(1))
	})

	It("that only the mirrored candidate has rejects it before any caller meets it, and its fix passes", func() {
		app := deployApp("hello", mirrored).script("v2", raising(0.1))
		app.keepCalling()

		Expect(app.edit(release("v2")).awaitReason(v1alpha1.ReasonMirrorRejected)).To(HavePrefix("main.py:12: KeyError: 'price'. Of "))
		Expect(app.Status.Mirror).To(And(HaveField("Verdict", v1alpha1.VerdictWorse), HaveField("Failed", BeNumerically(">", 0))))

		Expect(app.edit(release("v3")).awaitReady().Status.Mirror).To(And(HaveField("Verdict", v1alpha1.VerdictNoWorse), HaveField("Calls", int32(100))))
		app.expectAllFrom("v3")
	})
})

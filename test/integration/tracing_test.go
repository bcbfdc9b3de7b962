package integration

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
)

// startReceiver takes OTLP until the spec ends, and returns a function that gives the spans of a trace as they came.
func startReceiver() (url string, spansOf func(traceID string) []*tracepb.Span) {
	var mu sync.Mutex
	traces := map[string][]*tracepb.Span{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		defer GinkgoRecover()
		body, _ := io.ReadAll(request.Body)
		var data tracepb.TracesData
		Expect(proto.Unmarshal(body, &data)).To(Succeed())
		mu.Lock()
		defer mu.Unlock()
		for _, span := range data.ResourceSpans[0].ScopeSpans[0].Spans {
			traces[hex.EncodeToString(span.TraceId)] = append(traces[hex.EncodeToString(span.TraceId)], span)
		}
	}))
	DeferCleanup(receiver.Close)
	return receiver.URL, func(traceID string) []*tracepb.Span {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(traces[traceID])
	}
}

var _ = Describe("The trace of a rollout", func() {
	It("has a span for each stage, without a gap, through a restart of the operator", func() {
		url, spansOf := startReceiver()
		traced := func(o *testkit.OperatorOptions) { o.Tracing.Endpoint = url }
		restartOperator(traced)
		app := deployApp("hello").edit(release("v2"), canarySteps(step{Weight: 10}))
		app.awaitReason(v1alpha1.ReasonAwaitingPromotion)
		rollout := app.status().Rollout
		Eventually(spansOf).WithArguments(rollout.TraceID).Should(ContainElement(HaveField("Name", v1alpha1.ReasonShifting)))

		Expect(kit.RestartOperator(traced)).To(Succeed())
		app.request(v1alpha1.RequestPromote, rollout.Revision).awaitReady().retireOldRevisions()

		Eventually(spansOf).WithArguments(rollout.TraceID).Should(ContainElement(HaveField("Name", "Rollout")))
		spans := spansOf(rollout.TraceID)
		root, stages := spans[len(spans)-1], spans[:len(spans)-1]
		var names []string
		reached := root.StartTimeUnixNano
		for _, stage := range stages {
			Expect(stage).To(And(HaveField("ParentSpanId", root.SpanId), HaveField("StartTimeUnixNano", reached)))
			names, reached = append(names, stage.Name), stage.EndTimeUnixNano
		}
		Expect(reached).To(Equal(root.EndTimeUnixNano))
		Expect(names).To(Equal([]string{"Verifying", "Shifting", "AwaitingPromotion", "Shifting", "Watching"}))
		Expect(app.status().Rollout).To(And(HaveField("TraceID", rollout.TraceID), HaveField("Outcome", v1alpha1.RolloutPromoted)))
	})
})

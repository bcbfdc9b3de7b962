package tracing

import (
	"context"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/telemetry/timeline"
)

const traceID = "0123456789abcdef0123456789abcdef"

// refusedConnection stands among a receiver's statuses for a receiver that is down.
const refusedConnection = 0

// receiver answers with each of its statuses in turn, and then with 200.
type receiver struct {
	sync.Mutex
	statuses []int
	requests []*http.Request
	taken    []*tracepb.ResourceSpans
}

func (r *receiver) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(time.Millisecond) // In fake time, this lets the test queue all its spans first.
	r.Lock()
	defer r.Unlock()
	reply := httptest.NewRecorder()
	if r.requests = append(r.requests, request); len(r.requests) <= len(r.statuses) {
		if r.statuses[len(r.requests)-1] == refusedConnection {
			return nil, syscall.ECONNREFUSED
		}
		reply.WriteHeader(r.statuses[len(r.requests)-1])
		return reply.Result(), nil
	}
	body, _ := io.ReadAll(request.Body)
	var data tracepb.TracesData
	err := proto.Unmarshal(body, &data)
	r.taken = append(r.taken, data.ResourceSpans...)
	return reply.Result(), err
}

// export runs an exporter for a while, in fake time, and returns how many spans it had dropped before its shutdown.
func export(t *testing.T, to *receiver, lifetime time.Duration, spans ...timeline.Span) (dropped int64) {
	synctest.Test(t, func(t *testing.T) {
		exporter, err := newExporter(Options{Endpoint: "http://collector.invalid:4318/"}, to)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for _, span := range spans {
			exporter.Export(span)
		}
		ctx, cancel := context.WithTimeout(t.Context(), lifetime)
		defer cancel()
		start := time.Now()
		time.Sleep(lifetime)
		dropped = exporter.Dropped()
		NewWithT(t).Expect(exporter.Start(ctx)).To(Succeed())
		NewWithT(t).Expect(time.Since(start)).To(BeNumerically("<=", lifetime+shutdownTimeout))
		time.Sleep(time.Second) // A request that was cancelled is still in the receiver.
	})
	return dropped
}

func TestAStageFindsTheParentThatALaterProcessSends(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Basic%20a+b=, x-team = a")
	t.Setenv("OTEL_RESOURCE_ATTRIBUTES", "k8s.cluster.name=prod")
	t.Setenv("OTEL_TRACES_SAMPLER", "always_off")
	g, r := NewWithT(t), &receiver{}
	failure := &v1alpha1.Failure{Reason: "LoadFailed", File: "main.py", Line: 3, Message: "boom \xff"}
	export(t, r, 0, timeline.Span{TraceID: traceID, Stage: "Verifying", Start: time.Unix(1, 0), End: time.Unix(2, 0)})
	export(t, r, 0, timeline.Span{TraceID: traceID, Outcome: v1alpha1.RolloutRejected, Failure: failure})

	g.Expect(r.requests[0].URL.String()).To(Equal("http://collector.invalid:4318/v1/traces"))
	r.requests[0].Header.Del("User-Agent")
	g.Expect(r.requests[0].Header).To(Equal(http.Header{"Authorization": {"Basic a+b="}, "X-Team": {"a"}, "Content-Type": {"application/x-protobuf"}}))
	g.Expect(r.taken[0].Resource.Attributes).To(HaveExactElements(
		HaveField("Value.GetStringValue()", "prod"), HaveField("Value.GetStringValue()", "functionapp-operator")))
	stage, root := r.taken[0].ScopeSpans[0].Spans[0], r.taken[1].ScopeSpans[0].Spans[0]
	g.Expect(hex.EncodeToString(stage.TraceId)).To(Equal(traceID))
	g.Expect(stage.EndTimeUnixNano - stage.StartTimeUnixNano).To(BeEquivalentTo(time.Second))
	g.Expect(stage.ParentSpanId).To(And(HaveLen(8), Equal(root.SpanId), Not(Equal(stage.SpanId))))
	g.Expect(root.ParentSpanId).To(BeEmpty())
	g.Expect(root.Status).To(And(HaveField("Code", tracepb.Status_STATUS_CODE_ERROR), HaveField("Message", "main.py:3: boom ")))
}

func TestABusyReceiverIsTriedAgainAndARefusalIsCounted(t *testing.T) {
	g, span := NewWithT(t), timeline.Span{TraceID: traceID}
	busy := &receiver{statuses: []int{503, 429}}
	g.Expect(export(t, busy, time.Minute, span)).To(BeZero())
	g.Expect(busy.taken).To(HaveLen(1))

	refusing := &receiver{statuses: []int{400}}
	g.Expect(export(t, refusing, time.Minute, span, span)).To(BeEquivalentTo(2))
	g.Expect(refusing.requests).To(HaveLen(1))
}

func TestAReceiverThatIsDownIsTriedForAboutAMinute(t *testing.T) {
	g, span := NewWithT(t), timeline.Span{TraceID: traceID}
	restarting := &receiver{statuses: []int{refusedConnection, refusedConnection}}
	g.Expect(export(t, restarting, time.Minute, span)).To(BeZero())
	g.Expect(restarting.taken).To(HaveLen(1))

	down := func() *receiver { return &receiver{statuses: make([]int, 100)} }
	g.Expect(export(t, down(), 55*time.Second, span)).To(BeZero())
	g.Expect(export(t, down(), 90*time.Second, span)).To(BeEquivalentTo(1))
}

func TestAFullQueueDropsSpansAndBlocksNobody(t *testing.T) {
	NewWithT(t).Expect(export(t, &receiver{}, time.Minute, make([]timeline.Span, maxPending+3)...)).To(BeEquivalentTo(3))
}

func TestConfiguration(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
	g.Expect(Options{}.tracesURL()).To(BeEmpty())
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "https://base.invalid/otlp")
	g.Expect(Options{}.tracesURL()).To(Equal("https://base.invalid/otlp/v1/traces"))
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "https://whole.invalid/in")
	g.Expect(Options{}.tracesURL()).To(Equal("https://whole.invalid/in"))
	g.Expect(Options{Endpoint: "http://flag.invalid/v1/traces"}.tracesURL()).To(Equal("http://flag.invalid/v1/traces"))

	g.Expect(NewExporter(Options{Endpoint: "collector:4317"})).Error().To(MatchError(ContainSubstring("must be like http://collector:4318")))
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization: hunter2")
	_, err := NewExporter(Options{})
	g.Expect(err).To(MatchError(And(ContainSubstring("name=value"), Not(ContainSubstring("hunter2")))))
}

package tracing

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"functionapp.dev/operator/internal/telemetry/timeline"
)

// record starts and ends a span at its past times. Every ID derives from the app's status,
// so a stage can name a parent that another process of the operator sends later.
func record(tracer trace.Tracer, span timeline.Span) {
	traceID, _ := trace.TraceIDFromHex(span.TraceID) // Only package timeline writes it.
	ids := trace.SpanContext{}.WithTraceID(traceID).WithSpanID(spanID(span.TraceID))
	ctx, name, detail := context.Background(), "Rollout", attribute.String("functionapp.outcome", string(span.Outcome))
	if span.Stage != "" {
		ctx, name, detail = trace.ContextWithSpanContext(ctx, ids), span.Stage, attribute.Int("functionapp.weight", int(span.Weight))
		ids = ids.WithSpanID(spanID(span.TraceID, span.Stage, span.Start.UnixMicro()))
	}
	_, started := tracer.Start(context.WithValue(ctx, presetIDs{}, ids), name, trace.WithTimestamp(span.Start), trace.WithAttributes(
		attribute.String("k8s.namespace.name", span.App.Namespace), attribute.String("functionapp.name", span.App.Name),
		attribute.String("functionapp.revision", span.Revision), detail,
	))
	if failure := span.Failure; failure != nil {
		started.SetAttributes(attribute.String("error.type", failure.Reason))
		// The message comes from the user's code, and invalid UTF-8 would fail the whole batch.
		started.SetStatus(codes.Error, strings.ToValidUTF8(failure.Describe(), ""))
	}
	started.End(trace.WithTimestamp(span.End))
}

func spanID(parts ...any) trace.SpanID {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return trace.SpanID(sum[:8])
}

// presetIDs is an ID generator that returns the IDs that record put in the context. It is also their key there.
type presetIDs struct{}

func (key presetIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	ids := ctx.Value(key).(trace.SpanContext)
	return ids.TraceID(), ids.SpanID()
}

func (key presetIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	return ctx.Value(key).(trace.SpanContext).SpanID()
}

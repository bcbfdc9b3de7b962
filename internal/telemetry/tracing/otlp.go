package tracing

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"functionapp.dev/operator/internal/telemetry/timeline"
)

// encode returns the body of an export request. TracesData has the same wire format, and its package does not import gRPC.
func encode(resource map[string]string, spans []timeline.Span) ([]byte, error) {
	scope := &tracepb.ScopeSpans{Scope: &commonpb.InstrumentationScope{Name: "functionapp.dev/operator"}}
	for _, span := range spans {
		scope.Spans = append(scope.Spans, convert(span))
	}
	return proto.Marshal(&tracepb.TracesData{ResourceSpans: []*tracepb.ResourceSpans{{
		Resource: &resourcepb.Resource{Attributes: textAttributes(resource)}, ScopeSpans: []*tracepb.ScopeSpans{scope},
	}}})
}

// convert derives every ID from what status holds, so that a stage finds a parent that a later process sends.
func convert(span timeline.Span) *tracepb.Span {
	traceID, _ := hex.DecodeString(span.TraceID) // Only package timeline writes it.
	converted := &tracepb.Span{
		TraceId: traceID, SpanId: spanID(span.TraceID), Name: "Rollout", Kind: tracepb.Span_SPAN_KIND_INTERNAL,
		StartTimeUnixNano: uint64(span.Start.UnixNano()), EndTimeUnixNano: uint64(span.End.UnixNano()),
	}
	attributes := map[string]string{
		"k8s.namespace.name": span.App.Namespace, "functionapp.name": span.App.Name, "functionapp.revision": span.Revision,
	}
	if failure := span.Failure; failure != nil {
		attributes["error.type"] = failure.Reason
		converted.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_ERROR, Message: strings.ToValidUTF8(failure.Describe(), "")}
	}
	if span.Stage == "" {
		attributes["functionapp.outcome"] = string(span.Outcome)
	} else {
		converted.Name, converted.ParentSpanId = span.Stage, converted.SpanId
		converted.SpanId = spanID(span.TraceID, span.Stage, span.Start.UnixMicro())
		converted.Attributes = []*commonpb.KeyValue{{
			Key: "functionapp.weight", Value: &commonpb.AnyValue{Value: &commonpb.AnyValue_IntValue{IntValue: int64(span.Weight)}},
		}}
	}
	converted.Attributes = append(converted.Attributes, textAttributes(attributes)...)
	return converted
}

func spanID(parts ...any) []byte {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return sum[:8]
}

func textAttributes(values map[string]string) (attributes []*commonpb.KeyValue) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := &commonpb.AnyValue_StringValue{StringValue: strings.ToValidUTF8(values[key], "")}
		attributes = append(attributes, &commonpb.KeyValue{Key: key, Value: &commonpb.AnyValue{Value: value}})
	}
	return attributes
}

// Package tracing sends the spans of rollouts to an OpenTelemetry receiver, as OTLP over HTTP.
//
// A rollout can last for days and through restarts, so its open spans are kept in
// the app's status. The OpenTelemetry SDK gets a span only after it has ended.
package tracing

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/internal/telemetry/timeline"
)

const (
	maxPending     = 8192
	batchDelay     = 200 * time.Millisecond
	requestTimeout = 10 * time.Second
	// shutdownTimeout is the longest that a receiver can delay the operator's shutdown.
	shutdownTimeout = 2 * time.Second
)

var retry = otlptracehttp.RetryConfig{Enabled: true, InitialInterval: time.Second, MaxInterval: 15 * time.Second, MaxElapsedTime: time.Minute}

// Exporter sends spans in the background. A slow or absent receiver loses spans, and never delays a rollout.
type Exporter struct {
	// provider is nil if tracing is off.
	provider *sdktrace.TracerProvider
	counter  countingExporter
}

// NewExporter returns an Exporter, which does nothing if no endpoint is configured.
func NewExporter(options Options) (*Exporter, error) {
	return newExporter(options, http.DefaultTransport)
}

func newExporter(options Options, transport http.RoundTripper) (*Exporter, error) {
	e, ctx := &Exporter{}, context.Background()
	url, err := options.tracesURL()
	if err != nil {
		return nil, err
	} else if url == "" {
		return e, nil
	}
	headers, headersErr := requestHeaders()
	service, serviceErr := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "functionapp-operator")), resource.WithFromEnv())
	if err := errors.Join(headersErr, serviceErr); err != nil {
		return nil, err
	}
	e.counter.SpanExporter, err = otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url), otlptracehttp.WithHeaders(headers),
		otlptracehttp.WithRetry(retry), otlptracehttp.WithHTTPClient(&http.Client{Transport: retryableTransport{transport}, Timeout: requestTimeout}))
	if err != nil {
		return nil, err
	}
	e.provider = sdktrace.NewTracerProvider(
		sdktrace.WithResource(service), sdktrace.WithIDGenerator(presetIDs{}), sdktrace.WithSampler(sdktrace.AlwaysSample()),
		// The default export timeout would end the retries early.
		sdktrace.WithBatcher(&e.counter, sdktrace.WithMaxQueueSize(maxPending), sdktrace.WithBatchTimeout(batchDelay), sdktrace.WithExportTimeout(0)),
	)
	return e, nil
}

// Export queues a span, or drops it if the queue is full.
func (e *Exporter) Export(span timeline.Span) {
	if e.provider != nil && e.counter.reserve() {
		record(e.provider.Tracer("functionapp.dev/operator"), span)
	}
}

// Dropped returns how many spans were lost.
func (e *Exporter) Dropped() int64 { return e.counter.dropped.Load() }

// Start waits for ctx to end, and then sends the spans that are still queued.
func (e *Exporter) Start(ctx context.Context) error {
	if e.provider == nil {
		return nil
	}
	<-ctx.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := e.provider.Shutdown(ctx); err != nil {
		log.FromContext(ctx).Error(err, "Cannot export the last spans before stopping")
		_ = e.counter.Shutdown(ctx) // This cancels the retries, and returns the same timeout.
	}
	return nil
}

// countingExporter counts lost spans. The SDK does not tell how many its queue drops, so reserve keeps that from overflowing.
type countingExporter struct {
	sdktrace.SpanExporter
	pending, dropped atomic.Int64
}

// reserve takes a place in the queue. If there is none, it counts the span as dropped and returns false.
func (c *countingExporter) reserve() bool {
	if c.pending.Add(1) <= maxPending {
		return true
	}
	c.pending.Add(-1)
	c.dropped.Add(1)
	return false
}

// ExportSpans logs a failure itself, because the SDK would print it outside the operator's log.
func (c *countingExporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	defer c.pending.Add(-int64(len(spans)))
	if err := c.SpanExporter.ExportSpans(ctx, spans); err != nil {
		c.dropped.Add(int64(len(spans)))
		log.FromContext(ctx).Error(err, "Cannot export spans; check that --otlp-endpoint takes OTLP over HTTP", "spans", len(spans))
	}
	return nil
}

// retryableTransport marks every network error as temporary. Otherwise the SDK would not retry a refused connection.
type retryableTransport struct{ http.RoundTripper }

func (t retryableTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, temporaryError{err}
	}
	return response, nil
}

type temporaryError struct{ error }

func (temporaryError) Temporary() bool { return true }

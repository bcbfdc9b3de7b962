// Package tracing sends the spans of rollouts to an OpenTelemetry receiver, as OTLP over HTTP.
//
// It does without OpenTelemetry's SDK, which keeps open spans in memory: these may last
// for days and through restarts, so they are kept in status and sent once they have ended.
package tracing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/internal/telemetry/timeline"
)

const (
	maxQueued, maxBatch = 8192, 512
	// gatherPeriod lets the spans of busy apps share a request.
	gatherPeriod   = 200 * time.Millisecond
	requestTimeout = 10 * time.Second
	// A batch is tried this often, over about a minute.
	attempts, firstRetry = 7, time.Second
	// flushTimeout is all that a receiver can add to the operator's shutdown.
	flushTimeout = 2 * time.Second
)

var passingStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// Exporter sends spans in the background. A slow or absent receiver costs spans, and never delays a rollout.
type Exporter struct {
	url      string
	header   http.Header
	resource map[string]string
	client   *http.Client

	queue   chan timeline.Span
	dropped atomic.Int64
}

// NewExporter returns an Exporter that does nothing if no endpoint is configured.
func NewExporter(options Options) (*Exporter, error) {
	url, err := options.tracesURL()
	if err != nil {
		return nil, err
	} else if url == "" {
		return &Exporter{}, nil
	}
	header, headerErr := requestHeaders()
	resource, resourceErr := resourceAttributes()
	return &Exporter{
		url: url, header: header, resource: resource,
		client: &http.Client{Timeout: requestTimeout}, queue: make(chan timeline.Span, maxQueued),
	}, errors.Join(headerErr, resourceErr)
}

// Export queues a span.
func (e *Exporter) Export(span timeline.Span) {
	if e.url == "" {
		return
	}
	select {
	case e.queue <- span:
	default:
		e.dropped.Add(1)
	}
}

// Dropped counts the spans that were given up.
func (e *Exporter) Dropped() int64 { return e.dropped.Load() }

// Start sends spans until ctx ends, and then those that are left.
func (e *Exporter) Start(ctx context.Context) error {
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(flushTimeout, cancel) })()
	for ctx.Err() == nil || len(e.queue) > 0 {
		select {
		case <-ctx.Done():
		case first := <-e.queue:
			sleep(ctx, gatherPeriod)
			batch := []timeline.Span{first}
			for len(batch) < maxBatch && len(e.queue) > 0 {
				batch = append(batch, <-e.queue)
			}
			if err := e.send(sending, batch); err != nil {
				e.dropped.Add(int64(len(batch)))
				log.FromContext(ctx).Error(err, "Cannot export spans; check that --otlp-endpoint takes OTLP over HTTP", "spans", len(batch))
			}
		}
	}
	return nil
}

func (e *Exporter) send(ctx context.Context, batch []timeline.Span) error {
	body, err := encode(e.resource, batch)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		again, err := e.post(ctx, body)
		if !again || attempt == attempts || !sleep(ctx, firstRetry<<(attempt-1)) {
			return err
		}
	}
}

func (e *Exporter) post(ctx context.Context, body []byte) (worthRetrying bool, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if err != nil {
		return true, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return slices.Contains(passingStatuses, response.StatusCode), fmt.Errorf("the receiver answered %s", response.Status)
	}
	return false, nil
}

func sleep(ctx context.Context, length time.Duration) (finished bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

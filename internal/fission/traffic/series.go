package traffic

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/app/analysis"
)

const (
	// Despite its name, this histogram holds a call's whole time. Its count serves as
	// the count of calls, since the separate counter may be a call ahead of it.
	countMetric  = "fission_function_overhead_seconds_count"
	bucketMetric = "fission_function_overhead_seconds_bucket"
	sumMetric    = "fission_function_overhead_seconds_sum"
	startMetric  = "process_start_time_seconds"
	// inFlightMetric covers public routes alone, and names no Function.
	inFlightMetric = "http_requests_in_flight"

	// overflowLabel marks the series into which OpenTelemetry folds all that are over its cap. Any Function's calls may be there.
	overflowLabel = `otel_metric_overflow="true"`
)

var errOverflow = errors.New("the router has reached its cap on series, 2000 by default, and no longer counts each function's calls; " +
	"raise OTEL_GO_X_CARDINALITY_LIMIT on the routers, or restart them")

// series is one line of the histogram of calls, or of the gauge of those in flight. It is valid until the next line is read.
type series struct {
	metric   string
	function types.NamespacedName
	line     []byte
}

// eachSeries reads a router's page, and returns when its process started, in seconds since 1970.
// It goes line by line: a router never forgets a Function, and Prometheus's parser would hold them all.
func eachSeries(metrics io.Reader, take func(series)) (started float64, _ error) {
	scanner := bufio.NewScanner(metrics)
	// A caller chooses the method label, so a line can be as long as a request's header.
	scanner.Buffer(nil, 2*http.DefaultMaxHeaderBytes)
	for scanner.Scan() {
		s := series{line: scanner.Bytes()}
		if bytes.Contains(s.line, []byte(overflowLabel)) {
			return 0, errOverflow
		}
		switch s.metric = string(s.line[:max(bytes.IndexAny(s.line, "{ "), 0)]); s.metric {
		case countMetric, bucketMetric, sumMetric, inFlightMetric:
			s.function = types.NamespacedName{Namespace: s.label(`function_namespace="`), Name: s.label(`function_name="`)}
			take(s)
		case startMetric:
			started = s.value()
		}
	}
	return started, scanner.Err()
}

// label returns the text between an opening such as code=" and the next quote. A quote
// within a value is escaped, so a value cannot be mistaken for a label.
func (s series) label(opening string) string {
	_, rest, _ := bytes.Cut(s.line, []byte(opening))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

// path returns the path label with its escapes undone, since a pattern can hold backslashes.
func (s series) path() string {
	_, rest, _ := bytes.Cut(s.line, []byte(`path="`))
	quoted, _ := strconv.QuotedPrefix(`"` + string(rest))
	path, _ := strconv.Unquote(quoted)
	return path
}

func (s series) code() int {
	code, _ := strconv.Atoi(s.label(`code="`))
	return code
}

func (s series) value() float64 {
	value, _ := strconv.ParseFloat(string(s.line[bytes.LastIndexByte(s.line, ' ')+1:]), 64) // A line that was cut off fails the whole reading.
	return value
}

// bound returns which of analysis.Bounds a bucket is for. That label is always the last.
func (s series) bound() (index int, known bool) {
	const opening = `,le="`
	s.line = s.line[max(bytes.LastIndex(s.line, []byte(opening)), 0):]
	seconds, _ := strconv.ParseFloat(s.label(opening), 64) // Zero is no bound.
	index = slices.IndexFunc(analysis.Bounds[:], func(bound time.Duration) bool { return bound.Seconds() == seconds })
	return index, index >= 0
}

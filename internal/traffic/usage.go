package traffic

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/analysis"
)

const sumMetric = "fission_function_overhead_seconds_sum"

// Usage counts finished calls.
type Usage struct {
	// Errors are the Calls that ended in a 5xx, and Timeouts those of them that ended in 504.
	Calls, Errors, Timeouts uint64
	// Seconds is the time of all calls, and Within counts those that took no longer than each of analysis.Bounds.
	Seconds float64
	Within  [len(analysis.Bounds)]uint64
}

// grow adds what a router has counted between two readings. No count can fall.
func (u *Usage) grow(earlier, later Usage) {
	growth := func(earlier, later uint64) uint64 { return later - min(earlier, later) }
	u.Calls += growth(earlier.Calls, later.Calls)
	u.Errors += growth(earlier.Errors, later.Errors)
	u.Timeouts += growth(earlier.Timeouts, later.Timeouts)
	u.Seconds += max(later.Seconds-earlier.Seconds, 0)
	for i := range u.Within {
		u.Within[i] += growth(earlier.Within[i], later.Within[i])
	}
}

// usageReading is one router's counters, by any path and method.
type usageReading struct {
	// started is in seconds since 1970.
	started   float64
	functions map[types.NamespacedName]*Usage
}

var boundIndex = func() map[string]int {
	index := map[string]int{}
	for i, bound := range analysis.Bounds {
		index[strconv.FormatFloat(bound.Seconds(), 'g', -1, 64)] = i
	}
	return index
}()

// readUsage reads every Function's series, so it goes line by line: Prometheus's parser
// would hold them all. A quote within a label's value is escaped, so no value can pass for a label.
func readUsage(metrics io.Reader) (usageReading, error) {
	read := usageReading{functions: map[types.NamespacedName]*Usage{}}
	scanner := bufio.NewScanner(metrics)
	scanner.Buffer(nil, 2*http.DefaultMaxHeaderBytes)
	for scanner.Scan() {
		line := scanner.Bytes()
		nameEnd := bytes.IndexAny(line, "{ ")
		if nameEnd < 0 {
			continue
		}
		switch name := line[:nameEnd]; string(name) {
		case startMetric:
			read.started = valueOf(line)
		case countMetric, sumMetric, bucketMetric:
			read.add(name, line)
		}
	}
	return read, scanner.Err()
}

func (r usageReading) add(metric, line []byte) {
	function := types.NamespacedName{Namespace: quotedAfter(line, `function_namespace="`), Name: quotedAfter(line, `function_name="`)}
	usage := r.functions[function]
	if usage == nil {
		usage = &Usage{}
		r.functions[function] = usage
	}
	switch value := valueOf(line); string(metric) {
	case sumMetric:
		usage.Seconds += value
	case bucketMetric:
		bound := line[max(bytes.LastIndex(line, []byte(`,le="`)), 0):]
		if i, known := boundIndex[quotedAfter(bound, `,le="`)]; known {
			usage.Within[i] += uint64(value)
		}
	case countMetric:
		usage.Calls += uint64(value)
		code, _ := strconv.Atoi(quotedAfter(line, `code="`))
		if code >= http.StatusInternalServerError {
			usage.Errors += uint64(value)
		}
		if code == http.StatusGatewayTimeout {
			usage.Timeouts += uint64(value)
		}
	}
}

func valueOf(line []byte) float64 {
	value, _ := strconv.ParseFloat(string(line[bytes.LastIndexByte(line, ' ')+1:]), 64) // A line that was cut off fails the whole reading.
	return value
}

package traffic

import (
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/app/analysis"
)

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

func readUsage(metrics io.Reader) (read usageReading, err error) {
	read.functions = map[types.NamespacedName]*Usage{}
	read.started, err = eachSeries(metrics, read.add)
	return read, err
}

func (r usageReading) add(s series) {
	if s.metric == inFlightMetric {
		return
	}
	usage := r.functions[s.function]
	if usage == nil {
		usage = &Usage{}
		r.functions[s.function] = usage
	}
	switch value := s.value(); s.metric {
	case sumMetric:
		usage.Seconds += value
	case bucketMetric:
		if i, known := s.bound(); known {
			usage.Within[i] += uint64(value)
		}
	case countMetric:
		usage.Calls += uint64(value)
		if s.code() >= http.StatusInternalServerError {
			usage.Errors += uint64(value)
		}
		if s.code() == http.StatusGatewayTimeout {
			usage.Timeouts += uint64(value)
		}
	}
}

package traffic

import (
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

// addDelta adds what a router has counted between two readings. No count can fall.
func (u *Usage) addDelta(earlier, later Usage) {
	growth := func(earlier, later uint64) uint64 { return later - min(earlier, later) }
	u.Calls += growth(earlier.Calls, later.Calls)
	u.Errors += growth(earlier.Errors, later.Errors)
	u.Timeouts += growth(earlier.Timeouts, later.Timeouts)
	u.Seconds += max(later.Seconds-earlier.Seconds, 0)
	for i := range u.Within {
		u.Within[i] += growth(earlier.Within[i], later.Within[i])
	}
}

// usages holds one router's counters for each Function, by any path and method.
type usages map[types.NamespacedName]*Usage

func (all usages) add(s series) {
	if s.metric == inFlightMetric {
		return
	}
	usage := all[s.function]
	if usage == nil {
		usage = &Usage{}
		all[s.function] = usage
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

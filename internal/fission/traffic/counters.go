package traffic

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

var errNoRouter = errors.New("no router pod is running")

// Call describes a call in flight on a public route, as far as a router's metrics do.
type Call struct {
	// Pattern is the route's path, not the request's.
	Pattern, Method string
}

// Counters are the calls that one router has finished since it started, and those that it has not.
type Counters struct {
	// Router identifies the router's process. Counts under different values are unrelated.
	Router string
	// Calls holds the count for each Function, deleted ones too, by any route.
	Calls map[types.NamespacedName]int64
	// Failed counts those of them that ended in a 5xx.
	Failed   map[types.NamespacedName]int64
	InFlight []Call
}

func (c *Counters) add(s series) {
	switch {
	case s.metric == countMetric:
		c.Calls[s.function] += int64(s.value())
		if s.code() >= http.StatusInternalServerError {
			c.Failed[s.function] += int64(s.value())
		}
	case s.metric == inFlightMetric && s.value() > 0:
		c.InFlight = append(c.InFlight, Call{Pattern: s.path(), Method: s.label(`method="`)})
	}
}

// ReadCounters reads every running router. It fails if one cannot be read or none
// runs, so that missing figures are never taken for a lack of calls.
func ReadCounters(ctx context.Context, client *http.Client, routers []corev1.Pod) ([]Counters, error) {
	var all []Counters
	for _, router := range routers {
		if !running(router) {
			continue
		}
		counters := Counters{Calls: map[types.NamespacedName]int64{}, Failed: map[types.NamespacedName]int64{}}
		started, err := scrape(ctx, client, router, counters.add)
		if err != nil {
			return nil, fmt.Errorf("reading router %s: %w", router.Name, err)
		}
		counters.Router = fmt.Sprintf("%s/%.2f", router.UID, started)
		all = append(all, counters)
	}
	if len(all) == 0 {
		return nil, errNoRouter
	}
	return all, nil
}

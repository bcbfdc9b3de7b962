package traffic

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// readingTTL is how long a reading is reused, so that several readers cause one scrape.
	readingTTL = time.Second
	// retiredTTL is how long a deleted Function is remembered, so that its last calls are still counted.
	retiredTTL = 15 * time.Minute
	// absentRouterTTL is how long an unready router is remembered, so that its calls are not counted twice when it returns.
	absentRouterTTL = time.Hour
)

// Meter adds up each app's calls over its Functions and the routers, so that the totals
// only grow while these come and go. It reads the routers only when it is asked.
type Meter struct {
	listRouters func(context.Context) ([]corev1.Pod, error)
	client      *http.Client
	started     time.Time

	// readMu is held during a Read, and guards the fields below it.
	readMu  sync.Mutex
	readAt  time.Time
	routers map[types.UID]*meteredRouter

	mu   sync.Mutex
	apps map[types.UID]*meteredApp
}

type meteredRouter struct {
	// started and last are from its last reading; last is nil until there is one.
	started  float64
	last     map[types.NamespacedName]Usage
	listedAt time.Time
	failing  bool
}

type meteredApp struct {
	total     Usage
	functions map[types.NamespacedName]*meteredFunction
}

type meteredFunction struct {
	// inherited says that an earlier process of the operator may have reported some of its calls.
	inherited bool
	retiredAt time.Time
}

// Totals is what a Meter has counted since it was made.
type Totals struct {
	// Apps is keyed by UID, so that a new app of an old name starts from zero.
	Apps map[types.UID]Usage
	// Read and Unreadable count the routers.
	Read, Unreadable int
}

// NewMeter returns a Meter that knows no app yet.
func NewMeter(routers func(context.Context) ([]corev1.Pod, error), client *http.Client) *Meter {
	return &Meter{
		listRouters: routers, client: client, started: time.Now(),
		routers: map[types.UID]*meteredRouter{}, apps: map[types.UID]*meteredApp{},
	}
}

// Track records an app's Functions. Call it for every status, since a Function may come and go
// between two readings. inherited is true if the status is older than the Meter.
func (m *Meter) Track(app *v1alpha1.FunctionApp, inherited bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	metered := m.apps[app.UID]
	if metered == nil {
		metered = &meteredApp{functions: map[types.NamespacedName]*meteredFunction{}}
		m.apps[app.UID] = metered
	}
	for name, function := range metered.functions {
		if function.retiredAt.IsZero() {
			function.retiredAt = time.Now()
		} else if time.Since(function.retiredAt) > retiredTTL {
			delete(metered.functions, name)
		}
	}
	for _, instance := range app.Status.Instances {
		name := types.NamespacedName{Namespace: app.Namespace, Name: instance.Name}
		if metered.functions[name] == nil {
			metered.functions[name] = &meteredFunction{inherited: inherited}
		}
		metered.functions[name].retiredAt = time.Time{}
	}
}

// Forget drops all that is known of an app.
func (m *Meter) Forget(app types.UID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.apps, app)
}

// Read brings the totals up to date. The calls of a router that cannot be read are added once it can.
func (m *Meter) Read(ctx context.Context) Totals {
	m.readMu.Lock()
	defer m.readMu.Unlock()
	if time.Since(m.readAt) >= readingTTL {
		m.readRouters(ctx)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	totals := Totals{Apps: make(map[types.UID]Usage, len(m.apps))}
	for uid, app := range m.apps {
		totals.Apps[uid] = app.total
	}
	for _, router := range m.routers {
		switch {
		case router.listedAt.Before(m.readAt):
		case router.failing:
			totals.Unreadable++
		default:
			totals.Read++
		}
	}
	return totals
}

func (m *Meter) readRouters(ctx context.Context) {
	pods, err := m.listRouters(ctx)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot find Fission's routers, so calls are not counted")
	}
	m.readAt = time.Now()
	var scrapes sync.WaitGroup
	for _, pod := range slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return !running(pod) }) {
		router := cmp.Or(m.routers[pod.UID], &meteredRouter{})
		m.routers[pod.UID], router.listedAt = router, m.readAt
		scrapes.Go(func() {
			read := usages{}
			started, err := scrape(ctx, m.client, pod, read.add)
			if err == nil {
				m.addReading(router, started, read)
			} else if !router.failing {
				log.FromContext(ctx).Error(err, "Cannot read a router's metrics", "router", pod.Name)
			}
			router.failing = err != nil
		})
	}
	scrapes.Wait()
	maps.DeleteFunc(m.routers, func(_ types.UID, router *meteredRouter) bool { return time.Since(router.listedAt) > absentRouterTTL })
}

// addReading adds to each app what a router has counted since its last reading.
func (m *Meter) addReading(router *meteredRouter, started float64, read usages) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// An earlier process has reported the calls from before this one started. Counting them again would look like a burst of traffic.
	holdsOldCalls := router.last == nil && started < float64(m.started.UnixMilli())/1000
	earlier := router.last
	if started != router.started {
		earlier = nil
	}
	router.started, router.last = started, map[types.NamespacedName]Usage{}
	for _, app := range m.apps {
		for name, function := range app.functions {
			usage := read[name]
			if usage == nil {
				continue
			}
			if router.last[name] = *usage; !holdsOldCalls || !function.inherited {
				app.total.addDelta(earlier[name], *usage)
			}
		}
	}
}

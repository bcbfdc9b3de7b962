package traffic

import (
	"cmp"
	"context"
	"io"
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
	// readingLife spares the routers when several ask at once.
	readingLife = time.Second
	// retiredLife is how long a Function that has gone waits for its last reading, if nobody asks.
	retiredLife = 15 * time.Minute
	// absentRouterLife lets a router be unready for a while, and not have its calls counted twice.
	absentRouterLife = time.Hour
)

// Meter adds up each app's calls over its Functions and the routers, so that the totals
// only grow while these come and go. It reads the routers only when it is asked.
type Meter struct {
	listRouters func(context.Context) ([]corev1.Pod, error)
	client      *http.Client
	started     time.Time

	// reading is held through a Read, and guards what follows it.
	reading sync.Mutex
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

// Track learns an app's Functions. It must see every status, since one may come and go between two readings.
// inherited says that the status is older than the Meter.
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
		} else if time.Since(function.retiredAt) > retiredLife {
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
	m.reading.Lock()
	defer m.reading.Unlock()
	if time.Since(m.readAt) >= readingLife {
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
			err := fetch(ctx, m.client, pod, func(metrics io.Reader) error {
				read, err := readUsage(metrics)
				if err == nil {
					m.take(router, read)
				}
				return err
			})
			if err != nil && !router.failing {
				log.FromContext(ctx).Error(err, "Cannot read a router's metrics", "router", pod.Name)
			}
			router.failing = err != nil
		})
	}
	scrapes.Wait()
	maps.DeleteFunc(m.routers, func(_ types.UID, router *meteredRouter) bool { return time.Since(router.listedAt) > absentRouterLife })
}

// take adds to each app what a router has counted since its last reading.
func (m *Meter) take(router *meteredRouter, read usageReading) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Counting those calls again would look like a burst of traffic.
	holdsOldCalls := router.last == nil && read.started < float64(m.started.UnixMilli())/1000
	earlier := router.last
	if read.started != router.started {
		earlier = nil
	}
	router.started, router.last = read.started, map[types.NamespacedName]Usage{}
	for _, app := range m.apps {
		for name, function := range app.functions {
			usage := read.functions[name]
			if usage == nil {
				continue
			}
			if router.last[name] = *usage; !holdsOldCalls || !function.inherited {
				app.total.grow(earlier[name], *usage)
			}
		}
	}
}

package functionapp

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
)

// memory is what is kept of an app between passes. Losing it costs only time.
type memory struct {
	uid types.UID
	// since is the time of the first pass.
	since time.Time

	// source is what the spec came to when it, and its ConfigMap, were at sourceKey.
	source    rollout.Source
	sourceKey string

	// digests are by revision.
	digests map[string]digests

	// awaited is the marker that routers have been asked for since awaitedSince.
	awaited      types.UID
	awaitedSince time.Time
	// introduced holds the Functions that every router is known to have.
	introduced map[types.UID]bool

	// inspections are by pod.
	inspections map[types.UID]*inspection

	// leaving holds the instances of the namespace that were on their way out. The last one went at roomFreedAt.
	leaving     sets.Set[string]
	roomFreedAt time.Time
	// restored says that objects have come from a backup since its leftovers were last removed.
	restored bool
	// arrived holds the restored objects that the last pass had yet to adopt or delete.
	arrived sets.Set[types.UID]

	outages outageMemory
	heals   healMemory

	jobs  jobs
	alarm clock.Timer

	stalePasses  int
	failedWrites int
	writeFailure *v1alpha1.Failure
	// unwritten names the instance or build that writeFailure is about, if it is about one.
	unwritten string
}

// toleratedFailures lets a passing fault go by without a word in status.
const toleratedFailures = 2

// noteOutcome remembers why a plan could not be applied, and reports whether status must now say something else.
func (m *memory) noteOutcome(err error) bool {
	had := m.writeFailure
	switch {
	case err == nil:
		m.failedWrites, m.writeFailure, m.unwritten = 0, nil, ""
	case fault(err) != nil:
		// The first wording stays: a message that changed with each try would wake the app for the next.
		subject := subjectOf(err)
		if m.failedWrites++; m.failedWrites > toleratedFailures && (had == nil || subject != m.unwritten) {
			m.writeFailure, m.unwritten = writeFailure(fault(err)), subject
		}
	}
	return had != m.writeFailure
}

// setAlarm replaces the app's timer. The zero time sets none.
func (m *memory) setAlarm(timers clock.WithDelayedExecution, at time.Time, ring func()) {
	if m.alarm != nil {
		m.alarm.Stop()
		m.alarm = nil
	}
	if at.IsZero() {
		return
	}
	now := timers.Now()
	m.alarm = timers.AfterFunc(at.Sub(now), ring)
	// A test's clock rings only when it moves, and may have jumped meanwhile.
	if later := timers.Now(); !later.Before(at) || later.Sub(now) > 100*time.Millisecond {
		ring()
	}
}

func (m *memory) close() {
	m.setAlarm(nil, time.Time{}, nil)
	m.jobs.dropAll()
}

// memories holds each app's memory. Only that app's passes use one, and they never overlap.
type memories struct {
	mutex sync.Mutex
	byApp map[client.ObjectKey]*memory
}

func (all *memories) of(app *v1alpha1.FunctionApp) *memory {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	key := client.ObjectKeyFromObject(app)
	m := all.byApp[key]
	if m != nil && m.uid == app.UID {
		return m
	}
	if m != nil {
		m.close()
	}
	m = &memory{uid: app.UID, digests: map[string]digests{}, jobs: jobs{}}
	all.byApp[key] = m
	return m
}

func (all *memories) forget(app client.ObjectKey) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if m := all.byApp[app]; m != nil {
		m.close()
		delete(all.byApp, app)
	}
}

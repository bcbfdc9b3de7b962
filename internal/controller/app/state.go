package app

import (
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube/heal"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// appState is what one reconcile of an app leaves for the next. Losing it costs only time.
// Reconciles of one app never overlap, so only the fields that event handlers use are atomic.
type appState struct {
	uid       types.UID
	firstSeen time.Time

	source       sourceCache
	observed     observedMemory
	restore      restoreState
	storageWaits map[string]storageWait
	heals        heal.Pace
	jobs         *jobs.Group
	staleReads   int
	applyErrors  applyErrors

	// rollingOut puts the app ahead of its namespace's other apps in the queue.
	rollingOut atomic.Bool
	// coldStartFailed says that Fission has given up one of the app's pooled pods since the last reconcile.
	coldStartFailed atomic.Bool
}

// toleratedErrors lets a passing fault go by without showing in status.
const toleratedErrors = 2

// applyErrors follows the errors of the apply phase, which a later reconcile puts into status.
type applyErrors struct {
	// inARow counts the failures of action, which is the latest to have failed.
	action string
	inARow int
	shown  statuserr.Error
}

// after returns the state that follows an apply with this result.
func (e applyErrors) after(err error) applyErrors {
	if err == nil {
		return applyErrors{}
	} else if err = statuserr.IgnoreStale(err); err == nil {
		return e
	}
	explained := statuserr.Explain(err)
	if explained.Action != e.action {
		e.action, e.inARow = explained.Action, 0 // Apply got past the write that failed before.
	}
	// The first wording stays. A message that changed with each try would wake the app for the next.
	alreadyShown := e.shown.Failure != nil && e.shown.Subject == explained.Subject && e.shown.Action == explained.Action
	if e.inARow++; e.inARow > toleratedErrors && !alreadyShown {
		e.shown = explained
	}
	return e
}

type stateStore struct {
	clock clock.Clock
	wake  func(client.ObjectKey)
	apps  sync.Map
}

// get returns nil for an app that has had no reconcile.
func (s *stateStore) get(app client.ObjectKey) *appState {
	stored, _ := s.apps.Load(app)
	state, _ := stored.(*appState)
	return state
}

// of returns an app's state, and creates it if the app is new.
func (s *stateStore) of(app *v1alpha1.FunctionApp) *appState {
	key := client.ObjectKeyFromObject(app)
	if state := s.get(key); state != nil && state.uid == app.UID {
		return state
	}
	s.forget(key)
	state := &appState{uid: app.UID, firstSeen: s.clock.Now(), jobs: jobs.NewGroup(key, s.clock, s.wake)}
	s.apps.Store(key, state)
	return state
}

func (s *stateStore) forget(app client.ObjectKey) {
	if state, existed := s.apps.LoadAndDelete(app); existed {
		state.(*appState).jobs.CancelAll()
	}
}

func (s *stateStore) rollingOut(app reconcile.Request) bool {
	state := s.get(app.NamespacedName)
	return state != nil && state.rollingOut.Load()
}

package route

import (
	"hash/crc32"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
)

// Locks serializes the claims of routes that could overlap, and remembers each claim
// until the cache shows it. The zero value is ready to use.
type Locks struct {
	all   sync.RWMutex
	roots [256]sync.Mutex

	mutex   sync.Mutex
	pending []Claim
}

// Claim is a route that was, or may have been, written to a trigger.
type Claim struct {
	Trigger types.NamespacedName
	Route   v1alpha1.RouteStatus
}

func (c Claim) is(other Claim) bool {
	return c.Trigger == other.Trigger && SameMatch(c.Route, other.Route)
}

// Lock waits until no path that could overlap this one is locked.
func (l *Locks) Lock(path string) (unlock func()) {
	root := Root(path)
	if root == AnyRoot {
		l.all.Lock()
		return l.all.Unlock
	}
	own := &l.roots[crc32.ChecksumIEEE([]byte(root))%uint32(len(l.roots))]
	own.Lock()
	l.all.RLock()
	return func() {
		l.all.RUnlock()
		own.Unlock()
	}
}

// Remember makes a claim pending. The caller holds the lock of its path.
func (l *Locks) Remember(claim Claim) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !slices.ContainsFunc(l.pending, claim.is) {
		l.pending = append(l.pending, claim)
	}
}

// Forget drops a pending claim, once the cache shows it or its write is known to have failed.
func (l *Locks) Forget(claim Claim) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.pending = slices.DeleteFunc(l.pending, claim.is)
}

// Pending returns the claims whose paths could overlap a route's.
func (l *Locks) Pending(route v1alpha1.RouteStatus) []Claim {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.pending), func(claim Claim) bool { return !pathsOverlap(claim.Route, route) })
}

package route

import (
	"hash/crc32"
	"sync"
)

// Locks lets routes that cannot overlap be claimed at the same time. The zero value is ready.
type Locks struct {
	all   sync.RWMutex
	roots [256]sync.Mutex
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

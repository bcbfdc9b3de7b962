// Package heal limits how often the operator restores an object, in case another controller keeps changing it.
package heal

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	burst    = 10
	interval = 10 * time.Second
)

// Pace has a token bucket for each object, so that a conflict over one does not delay the others. The zero value is ready to use.
type Pace struct {
	mutex   sync.Mutex
	buckets map[string]*rate.Limiter
}

// Wait returns how long an object must wait before it may be restored again, or zero.
func (p *Pace) Wait(object string, now time.Time) time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	bucket := p.buckets[object]
	if bucket == nil || bucket.TokensAt(now) >= 1 {
		return 0
	}
	return time.Duration((1-bucket.TokensAt(now))*float64(interval)) + time.Millisecond
}

// Count records that an object was restored.
func (p *Pace) Count(object string, now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.buckets == nil {
		p.buckets = map[string]*rate.Limiter{}
	}
	maps.DeleteFunc(p.buckets, func(_ string, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= burst })
	if p.buckets[object] == nil {
		p.buckets[object] = rate.NewLimiter(rate.Every(interval), burst)
	}
	p.buckets[object].AllowN(now, 1)
}

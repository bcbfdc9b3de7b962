// Package gcpace sets how far the operator's heap may grow between garbage collections.
package gcpace

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastPercent is below Go's 100, since a large heap is mostly caches that last.
	leastPercent = 30
	// leastGoal spares a small heap a collection in each burst of events, such as a cold start's, when the CPU is short.
	leastGoal = 20 << 20
	// mostPercent is needed because Go scales its smallest heap by the percentage too.
	mostPercent = 200
)

// Start sets GOGC anew after each collection, for as long as the process runs.
func Start() { pace(0) }

func pace(current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := percentFor(live[0].Value.Uint64())
	if percent != current { // Setting it stops the world.
		debug.SetGCPercent(percent)
	}
	// The next collection frees this. It holds a pointer, so that it shares its memory with nothing.
	runtime.AddCleanup(new(*byte), pace, percent)
}

func percentFor(liveBytes uint64) int {
	toLeastGoal := int(100*leastGoal/max(liveBytes, 1)) - 100
	return min(max(toLeastGoal, leastPercent), mostPercent)
}

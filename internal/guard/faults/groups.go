package faults

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"functionapp.dev/operator/internal/guard"
)

type group struct {
	guard.ErrorGroup
	seen time.Time
}

// groups holds up to MaxErrorGroups kinds of errors.
type groups map[guard.ErrorKind]*group

func (g groups) add(last guard.ErrorGroup) {
	now := time.Now()
	last.Count = 1
	if known := g[last.ErrorKind]; known != nil && now.Sub(known.seen) < guard.ErrorLifetime {
		last.Count += known.Count
	} else if all := g.commonestFirst(now); len(all) >= guard.MaxErrorGroups {
		// The commoner half is safe from a flood of new kinds. In the other half, a new kind has time to become common.
		delete(g, slices.MinFunc(all[len(all)/2:], func(a, b *group) int { return a.seen.Compare(b.seen) }).ErrorKind)
	}
	g[last.ErrorKind] = &group{last, now}
}

// takeBack undoes one add, for an error that has turned out to be of another kind.
func (g groups) takeBack(kind guard.ErrorKind) {
	if known := g[kind]; known != nil {
		if known.Count--; known.Count == 0 {
			delete(g, kind)
		}
	}
}

// commonestFirst also drops the groups that have aged out.
func (g groups) commonestFirst(now time.Time) []*group {
	maps.DeleteFunc(g, func(_ guard.ErrorKind, each *group) bool { return now.Sub(each.seen) >= guard.ErrorLifetime })
	return slices.SortedFunc(maps.Values(g), func(a, b *group) int { return cmp.Or(cmp.Compare(b.Count, a.Count), b.seen.Compare(a.seen)) })
}

func (g groups) list() (list []guard.ErrorGroup) {
	now := time.Now()
	for _, each := range g.commonestFirst(now) {
		each.SinceMillis = now.Sub(each.seen).Milliseconds()
		list = append(list, each.ErrorGroup)
	}
	return list
}

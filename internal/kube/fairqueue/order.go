package fairqueue

import (
	"container/list"
	"sync"
)

// rank orders the items of one namespace. The lowest rank is served first.
type rank int

const (
	inProgress rank = iota
	changed
	unchanged
)

const (
	// maxOvertakes is how many items in progress may overtake another item. Items that poll would otherwise starve it.
	maxOvertakes = 16
	// backlog is the number of waiting items above which a namespace is throttled to one worker while others have work.
	backlog = 32
	// throttleItems is for how many items the throttle lasts. It spans the pauses within another namespace's rollout.
	throttleItems = 32
)

// lane is one namespace's part of the queue.
type lane struct {
	byRank          [unchanged + 1]list.List
	waiting, active int
	overtakes       int
	hasTurn         bool
}

func (l *lane) next() request {
	first := inProgress
	if l.waiting == l.byRank[inProgress].Len() {
		l.overtakes = 0
	} else if l.overtakes++; l.overtakes > maxOvertakes || l.byRank[inProgress].Len() == 0 {
		l.overtakes, first = 0, changed
	}
	for l.byRank[first].Len() == 0 {
		first++
	}
	return l.byRank[first].Remove(l.byRank[first].Front()).(request)
}

type position struct {
	rank    rank
	element *list.Element
}

// order is the workqueue.Queue that decides which item is next.
type order struct {
	share        int
	isInProgress func(request) bool

	mutex sync.Mutex
	lanes map[string]*lane
	// turns holds the lanes that have a waiting item and a free worker in their share.
	turns     []*lane
	positions map[request]position
	changes   map[request]bool
	// throttleLeft is reset to throttleItems when a namespace without a backlog is served, and counts down with each item.
	throttleLeft int
}

func newOrder(share int, isInProgress func(request) bool) *order {
	return &order{share: share, isInProgress: isInProgress, lanes: map[string]*lane{}, positions: map[request]position{}, changes: map[request]bool{}}
}

// Len returns zero if no item may be handed out now, even if some are waiting.
func (o *order) Len() int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(o.turns)
}

func (o *order) Push(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	l := o.lanes[item.Namespace]
	if l == nil {
		l = &lane{}
		o.lanes[item.Namespace] = l
	}
	at := o.rankOf(item)
	o.positions[item] = position{at, l.byRank[at].PushBack(item)}
	l.waiting++
	o.scheduleLane(l)
}

// Touch moves up a waiting item whose rank has improved.
func (o *order) Touch(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if was, at := o.positions[item], o.rankOf(item); at < was.rank {
		byRank := &o.lanes[item.Namespace].byRank
		o.positions[item] = position{at, byRank[at].PushBack(byRank[was.rank].Remove(was.element))}
	}
}

func (o *order) Pop() request {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	l := o.turns[0]
	o.turns, l.hasTurn = o.turns[1:], false
	if o.throttleLeft = max(o.throttleLeft-1, 0); l.waiting <= backlog {
		o.throttleLeft = throttleItems
	}
	item := l.next()
	delete(o.positions, item)
	delete(o.changes, item)
	l.waiting--
	l.active++
	o.scheduleLane(l)
	return item
}

func (o *order) markChanged(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.changes[item] = true
}

func (o *order) markDone(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	l := o.lanes[item.Namespace]
	if l.active--; l.active+l.waiting == 0 {
		delete(o.lanes, item.Namespace)
	}
	o.scheduleLane(l)
}

func (o *order) rankOf(item request) rank {
	switch {
	case o.isInProgress(item):
		return inProgress
	case o.changes[item]:
		return changed
	}
	return unchanged
}

func (o *order) scheduleLane(l *lane) {
	share := o.share
	// Free workers are not enough for other namespaces: their writes would still queue behind these in the API server.
	if l.waiting > backlog && o.throttleLeft > 0 {
		share = 1
	}
	if !l.hasTurn && l.waiting > 0 && l.active < share {
		o.turns, l.hasTurn = append(o.turns, l), true
	}
}

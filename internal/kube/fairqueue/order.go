package fairqueue

import (
	"container/list"
	"sync"
)

// rank orders the items of one namespace, lowest first.
type rank int

const (
	begun rank = iota
	changed
	unchanged
)

const (
	// longestRun is how many begun items may pass another. Those that poll would otherwise starve it.
	longestRun = 16
	// backlog is how many waiting items make a namespace give way to those with fewer.
	backlog = 32
	// courtesy is for how many items it does so. That bridges the pauses within the other's rollout.
	courtesy = 32
)

// lane is one namespace's part of the queue.
type lane struct {
	lines        [unchanged + 1]list.List
	waiting, out int
	run          int
	hasTurn      bool
}

func (l *lane) next() request {
	first := begun
	if l.waiting == l.lines[begun].Len() {
		l.run = 0
	} else if l.run++; l.run > longestRun || l.lines[begun].Len() == 0 {
		l.run, first = 0, changed
	}
	for l.lines[first].Len() == 0 {
		first++
	}
	return l.lines[first].Remove(l.lines[first].Front()).(request)
}

type place struct {
	rank    rank
	element *list.Element
}

// order is a workqueue.Queue.
type order struct {
	share    int
	underWay func(request) bool

	mutex sync.Mutex
	lanes map[string]*lane
	// turns holds the lanes that have an item, and room in their share.
	turns   []*lane
	places  map[request]place
	changes map[request]bool
	// givingWay counts down from courtesy, since a namespace without a backlog was last served.
	givingWay int
}

func newOrder(share int, underWay func(request) bool) *order {
	return &order{share: share, underWay: underWay, lanes: map[string]*lane{}, places: map[request]place{}, changes: map[request]bool{}}
}

// Len is zero if nothing may be handed out now.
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
	o.places[item] = place{at, l.lines[at].PushBack(item)}
	l.waiting++
	o.offerTurn(l)
}

// Touch moves up a waiting item that has become more pressing.
func (o *order) Touch(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if was, at := o.places[item], o.rankOf(item); at < was.rank {
		lines := &o.lanes[item.Namespace].lines
		o.places[item] = place{at, lines[at].PushBack(lines[was.rank].Remove(was.element))}
	}
}

func (o *order) Pop() request {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	l := o.turns[0]
	o.turns, l.hasTurn = o.turns[1:], false
	if o.givingWay = max(o.givingWay-1, 0); l.waiting <= backlog {
		o.givingWay = courtesy
	}
	item := l.next()
	delete(o.places, item)
	delete(o.changes, item)
	l.waiting--
	l.out++
	o.offerTurn(l)
	return item
}

func (o *order) noteChange(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.changes[item] = true
}

func (o *order) noteDone(item request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	l := o.lanes[item.Namespace]
	if l.out--; l.out+l.waiting == 0 {
		delete(o.lanes, item.Namespace)
	}
	o.offerTurn(l)
}

func (o *order) rankOf(item request) rank {
	switch {
	case o.underWay(item):
		return begun
	case o.changes[item]:
		return changed
	}
	return unchanged
}

func (o *order) offerTurn(l *lane) {
	share := o.share
	// Free workers are not enough for the other, whose writes would still wait behind these in the API server.
	if l.waiting > backlog && o.givingWay > 0 {
		share = 1
	}
	if !l.hasTurn && l.waiting > 0 && l.out < share {
		o.turns, l.hasTurn = append(o.turns, l), true
	}
}

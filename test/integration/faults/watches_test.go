package faults

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// holdPasses is how many passes a controller begins until its cache catches up.
const holdPasses = 4

// listAgain ends a watch. Its events came out of order, so it must not be resumed from the last.
const listAgain = `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}}` + "\n"

// relayWatch sends each event of a watch through the lag of the run that it concerns.
func relayWatch(next http.RoundTripper, request *http.Request, resource string) (*http.Response, error) {
	// In JSON, an event is a line.
	request = request.Clone(request.Context())
	formats := slices.DeleteFunc(strings.Split(request.Header.Get("Accept"), ","), func(format string) bool { return strings.Contains(format, "protobuf") })
	request.Header.Set("Accept", strings.Join(formats, ","))
	response, err := next.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	upstream := response.Body
	toOperator, relay := io.Pipe()
	response.Body = toOperator
	send := func(event string) { _, _ = io.WriteString(relay, event) } // The operator may have stopped.
	go func() {
		defer relay.Close()
		defer upstream.Close()
		for events := bufio.NewReader(upstream); ; {
			event, err := events.ReadString('\n')
			if err != nil {
				send(listAgain)
				return
			}
			if r := runNamedIn(event); r != nil {
				r.lag.pass(resource, func() { send(event) })
			} else {
				send(event)
			}
		}
	}()
	return response, nil
}

// lag holds back a run's watch events, by resource.
type lag struct {
	mu    sync.Mutex
	holds map[string]*hold
	// poked says that a pass has been asked for, and none has begun since.
	poked bool
	// stalePasses counts those that were begun while an event was held back.
	stalePasses int
}

type hold struct {
	controller string
	passesLeft int
	sends      []func()
}

func (l *lag) begin(resource, controller string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holds == nil {
		l.holds = map[string]*hold{}
	}
	if l.holds[resource] == nil {
		l.holds[resource], l.poked = &hold{controller: controller, passesLeft: holdPasses}, false
	}
}

func (l *lag) pass(resource string, send func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if h := l.holds[resource]; h != nil {
		h.sends = append(h.sends, send)
	} else {
		send()
	}
}

func (l *lag) needsPass() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	needed := len(l.holds) > 0 && !l.poked
	l.poked = l.poked || needed
	return needed
}

func (l *lag) notePass(controller string) {
	l.release(func(h *hold) bool {
		if h.controller == controller {
			h.passesLeft, l.poked = h.passesLeft-1, false
			if h.passesLeft > 0 && len(h.sends) > 0 {
				l.stalePasses++
			}
		}
		return h.passesLeft == 0
	})
}

func (l *lag) end() { l.release(func(*hold) bool { return true }) }

func (l *lag) release(over func(*hold) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for resource, h := range l.holds {
		if over(h) {
			for _, send := range h.sends {
				send()
			}
			delete(l.holds, resource)
		}
	}
}

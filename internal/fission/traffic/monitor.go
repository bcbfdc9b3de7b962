package traffic

import (
	"context"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/analysis"
)

const (
	scrapeInterval = 500 * time.Millisecond
	// backoffFactor makes the pause after a slow scrape this many times as long as the scrape, to spare a router with very many series.
	backoffFactor = 3
	// failuresTolerated is how many scrapes in a row may fail before a router counts as unreadable.
	failuresTolerated = 2
)

var unavailable = v1alpha1.AnalysisStatus{
	Verdict: v1alpha1.VerdictUnavailable,
	Message: "The routers' metrics cannot be read. If this lasts, see the error in the operator's log, and check that it can reach port " +
		metricsPort + " of Fission's router pods.",
}

// Monitor analyses releases from the routers' counters. It scrapes them only while a comparison is open.
type Monitor struct {
	listRouters func(context.Context) ([]corev1.Pod, error)
	client      *http.Client
	notify      func(types.NamespacedName)
	// scrapeNow requests an immediate scrape, to give a new Function its baseline.
	scrapeNow chan struct{}

	mu          sync.Mutex
	comparisons map[types.NamespacedName]*openComparison
	routers     map[types.UID]*routerState
	// listFailures counts the rounds in a row that found no router to read.
	listFailures int
}

type routerState struct {
	busy         bool
	backoffUntil time.Time
	failures     int
}

// NewMonitor returns a Monitor that calls notify when the verdict on an app changes.
func NewMonitor(routers func(context.Context) ([]corev1.Pod, error), client *http.Client, notify func(types.NamespacedName)) *Monitor {
	return &Monitor{
		listRouters: routers,
		client:      client,
		notify:      notify,
		scrapeNow:   make(chan struct{}, 1),
		comparisons: map[types.NamespacedName]*openComparison{},
		routers:     map[types.UID]*routerState{},
	}
}

// Compare opens or continues the app's comparison and returns the verdict so far. It does no I/O.
// The verdict is empty until the routers have been tried once, so that a restart need not change status.
func (m *Monitor) Compare(app types.NamespacedName, c Comparison) analysis.Finding {
	m.mu.Lock()
	defer m.mu.Unlock()

	open := m.comparisons[app]
	if retried := open != nil && open.RolledBack && !c.RolledBack; open == nil || open.ID != c.ID || open.Rules != c.Rules || retried {
		open = &openComparison{namespace: app.Namespace, trial: analysis.NewTrial(c.Rules), baselines: map[types.UID]*baseline{}}
		m.comparisons[app] = open
	}
	if open.Stable != c.Stable || open.Candidate != c.Candidate {
		m.scrapeSoon()
	}
	if open.Weight != c.Weight {
		for router, last := range open.baselines {
			last.interrupted = last.interrupted || m.routers[router].failures > 0
		}
	}
	open.Comparison = c
	open.trial.SetWeight(c.Weight, time.Now())

	if c.RolledBack {
		open.trial.RollBack()
	}
	finding := open.trial.Finding()
	finding.AnalysisStatus = m.recordVerdict(open)
	return finding
}

// Forget closes the app's comparison, if it has one.
func (m *Monitor) Forget(app types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.comparisons, app)
}

// Start reads the routers until ctx ends. It implements manager.Runnable.
func (m *Monitor) Start(ctx context.Context) error {
	var scrapes sync.WaitGroup
	defer scrapes.Wait()
	ticker := time.NewTicker(scrapeInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case <-m.scrapeNow:
		}
		// Each router is read on its own, so that one that hangs delays no verdict.
		for _, router := range m.claimDueRouters(ctx) {
			scrapes.Go(func() { m.read(ctx, router) })
		}
	}
}

func (m *Monitor) scrapeSoon() {
	select {
	case m.scrapeNow <- struct{}{}:
	default:
	}
}

// recordVerdict brings a comparison's lastVerdict up to date, and returns it with its message.
func (m *Monitor) recordVerdict(c *openComparison) v1alpha1.AnalysisStatus {
	c.triedAll = c.triedAll || c.Weight != 0 && m.triedAll(c)
	status := m.verdict(c)
	c.lastVerdict = status.Verdict
	return status
}

// verdict returns a comparison's verdict. One readable router is enough, since each sees a fair share of both sides.
func (m *Monitor) verdict(c *openComparison) v1alpha1.AnalysisStatus {
	status := c.trial.Verdict()
	if status.Verdict == v1alpha1.VerdictWorse || c.Weight == 0 || c.RolledBack {
		return status
	}
	if !c.triedAll {
		return v1alpha1.AnalysisStatus{}
	}
	for router := range c.baselines {
		if m.routers[router].failures <= failuresTolerated && m.listFailures <= failuresTolerated {
			return status
		}
	}
	return unavailable
}

func (m *Monitor) triedAll(c *openComparison) bool {
	for router, state := range m.routers {
		if c.baselines[router] == nil && state.failures == 0 {
			return false
		}
	}
	return len(m.routers) > 0 || m.listFailures > 0
}

// update changes the monitor's state, then notifies the apps whose verdict that changed.
func (m *Monitor) update(change func()) {
	var changed []types.NamespacedName
	m.mu.Lock()
	change()
	for app, c := range m.comparisons {
		if before := c.lastVerdict; m.recordVerdict(c).Verdict != before {
			changed = append(changed, app)
		}
	}
	m.mu.Unlock()
	for _, app := range changed {
		m.notify(app)
	}
}

// claimDueRouters marks the routers that are due for a scrape as busy, and returns them.
func (m *Monitor) claimDueRouters(ctx context.Context) (due []corev1.Pod) {
	if len(m.watched()) == 0 {
		return nil
	}
	pods, err := m.listRouters(ctx)
	m.update(func() {
		if err == nil {
			due, err = m.syncRouters(pods)
		}
		if err == nil {
			m.listFailures = 0
		} else if m.listFailures++; m.listFailures == failuresTolerated+1 {
			log.FromContext(ctx).Error(err, "Cannot find Fission's routers, so canaries are not analysed")
		}
	})
	return due
}

// syncRouters updates the set of routers from their pods, marks those that are due as busy, and returns them.
func (m *Monitor) syncRouters(pods []corev1.Pod) (due []corev1.Pod, err error) {
	current := map[types.UID]*routerState{}
	for _, pod := range pods {
		if !running(pod) {
			continue
		}
		state := m.routers[pod.UID]
		if state == nil {
			state = &routerState{}
		}
		current[pod.UID] = state
		if !state.busy && !time.Now().Before(state.backoffUntil) {
			state.busy = true
			due = append(due, pod)
		}
	}
	for router := range m.routers {
		if current[router] == nil {
			for _, c := range m.comparisons {
				delete(c.baselines, router)
			}
		}
	}
	m.routers = current
	if len(current) == 0 {
		return nil, errNoRouter
	}
	return due, nil
}

func (m *Monitor) watched() map[types.NamespacedName]bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	functions := map[types.NamespacedName]bool{}
	for _, c := range m.comparisons {
		stable, candidate := c.functions()
		functions[stable], functions[candidate] = true, true
	}
	return functions
}

func (m *Monitor) read(ctx context.Context, router corev1.Pod) {
	watched, began := m.watched(), time.Now()
	read := samples{}
	started, err := scrape(ctx, m.client, router, func(s series) {
		if watched[s.function] {
			read.add(s)
		}
	})
	if ctx.Err() != nil {
		return
	}
	m.update(func() {
		state, now := m.routers[router.UID], time.Now()
		if state == nil {
			return
		}
		state.busy = false
		if err != nil {
			if state.failures++; state.failures == failuresTolerated+1 {
				log.FromContext(ctx).Error(err, "Cannot read a router's metrics", "router", router.Name)
			}
			return
		}
		state.failures = 0
		if took := now.Sub(began); backoffFactor*took > scrapeInterval {
			state.backoffUntil = now.Add(min(backoffFactor*took, scrapeTimeout))
		}
		for _, c := range m.comparisons {
			// A comparison that opened during the scrape was not read.
			if stable, candidate := c.functions(); watched[stable] && watched[candidate] {
				c.observe(router.UID, started, read, now)
			} else {
				m.scrapeSoon()
			}
		}
	})
}

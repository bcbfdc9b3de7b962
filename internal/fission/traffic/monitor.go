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
	// restFactor keeps a router with very many series from spending its time on being read.
	restFactor = 3
	// failuresTolerated is how many scrapes in a row may fail before a router counts as unreadable.
	failuresTolerated = 2
)

var unavailable = v1alpha1.AnalysisStatus{
	Verdict: v1alpha1.VerdictUnavailable,
	Message: "There are no figures from the routers. If this lasts, see the error in the operator's log, and check that it can reach port " +
		metricsPort + " of Fission's router pods.",
}

// Monitor judges releases on the routers' counters. It reads them only while a comparison is open.
type Monitor struct {
	listRouters func(context.Context) ([]corev1.Pod, error)
	client      *http.Client
	wake        func(types.NamespacedName)
	// hurry asks for a scrape now, to give a new Function its baseline.
	hurry chan struct{}

	mu          sync.Mutex
	comparisons map[types.NamespacedName]*openComparison
	routers     map[types.UID]*routerState
	// listFailures counts the rounds in a row that found no router to read.
	listFailures int
}

type routerState struct {
	busy      bool
	restUntil time.Time
	failures  int
}

// NewMonitor returns a Monitor that calls wake when the verdict on an app changes.
func NewMonitor(routers func(context.Context) ([]corev1.Pod, error), client *http.Client, wake func(types.NamespacedName)) *Monitor {
	return &Monitor{
		listRouters: routers,
		client:      client,
		wake:        wake,
		hurry:       make(chan struct{}, 1),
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
	if retried := open != nil && open.WentBack && !c.WentBack; open == nil || open.ID != c.ID || open.Rules != c.Rules || retried {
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

	if c.WentBack {
		open.trial.GoBack()
	}
	finding := open.trial.Finding()
	finding.AnalysisStatus = m.verdict(open)
	open.told = finding.Verdict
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
		case <-m.hurry:
		}
		// Each router is read on its own, so that one that hangs delays no verdict.
		for _, router := range m.dueRouters(ctx) {
			scrapes.Go(func() { m.read(ctx, router) })
		}
	}
}

func (m *Monitor) scrapeSoon() {
	select {
	case m.hurry <- struct{}{}:
	default:
	}
}

// verdict stands on any router that can be read, since each one sees a fair share of both sides.
func (m *Monitor) verdict(c *openComparison) v1alpha1.AnalysisStatus {
	status := c.trial.Verdict()
	if status.Verdict == v1alpha1.VerdictWorse || c.Weight == 0 || c.WentBack {
		return status
	}
	if c.briefed = c.briefed || m.triedAll(c); !c.briefed {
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

// update changes the monitor's state, then wakes the apps whose verdict that changed.
func (m *Monitor) update(change func()) {
	var changed []types.NamespacedName
	m.mu.Lock()
	change()
	for app, c := range m.comparisons {
		if verdict := m.verdict(c).Verdict; verdict != c.told {
			c.told = verdict
			changed = append(changed, app)
		}
	}
	m.mu.Unlock()
	for _, app := range changed {
		m.wake(app)
	}
}

// dueRouters returns the routers to read now, and marks them busy.
func (m *Monitor) dueRouters(ctx context.Context) (due []corev1.Pod) {
	if len(m.watched()) == 0 {
		return nil
	}
	pods, err := m.listRouters(ctx)
	m.update(func() {
		if err == nil {
			due, err = m.track(pods)
		}
		if err == nil {
			m.listFailures = 0
		} else if m.listFailures++; m.listFailures == failuresTolerated+1 {
			log.FromContext(ctx).Error(err, "Cannot find Fission's routers, so canaries are not analysed")
		}
	})
	return due
}

// track brings the set of routers up to date.
func (m *Monitor) track(pods []corev1.Pod) (due []corev1.Pod, err error) {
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
		if !state.busy && !time.Now().Before(state.restUntil) {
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
	read, err := scrape(ctx, m.client, router, func(_ string, function types.NamespacedName) bool { return watched[function] })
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
		if took := now.Sub(began); restFactor*took > scrapeInterval {
			state.restUntil = now.Add(min(restFactor*took, scrapeTimeout))
		}
		for _, c := range m.comparisons {
			// A comparison that opened during the scrape was not read.
			if stable, candidate := c.functions(); watched[stable] && watched[candidate] {
				c.take(router.UID, read, now)
			} else {
				m.scrapeSoon()
			}
		}
	})
}

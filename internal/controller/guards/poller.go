// Package guards asks the guards of serving pods for what no watch reports, such as an exception, a replaced worker or a shed call.
package guards

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/kube/jobs"
)

const (
	shortestPause, longestPause = 2 * time.Second, 15 * time.Second
	// pauseFactor makes a pause this many times as long as the reading of the routers, which is slow if they have very many series.
	pauseFactor = 50
)

// Poller probes an app's pods soon after the routers have counted a failed call to it, and all other apps now and then.
type Poller struct {
	// Cache holds apps and pods, and Function returns one from Fission's cache, or nil.
	Cache    client.Reader
	Function func(context.Context, client.ObjectKey) *fv1.Function
	// Counters reads every router, or fails.
	Counters func(context.Context) ([]traffic.Counters, error)
	Pods     *http.Client
	Clock    clock.PassiveClock
	// WakeApp asks the app controller for a reconcile.
	WakeApp func(client.ObjectKey)

	schedule schedule
	// records maps the key of an app to its record, unless that is empty. recording serializes their changes.
	records   sync.Map
	recording sync.Mutex
}

// Findings returns what is known of an app's pods. Do not change it.
func (p *Poller) Findings(app client.ObjectKey) probe.Findings { return p.recordOf(app).Findings }

func (p *Poller) recordOf(app client.ObjectKey) record {
	stored, _ := p.records.Load(app)
	found, _ := stored.(record)
	return found
}

// Refresh probes an app's pods now.
func (p *Poller) Refresh(ctx context.Context, app client.ObjectKey) {
	_, err := p.pollApp(ctx, app)
	logUnlessStopping(ctx, client.IgnoreNotFound(err))
}

// Start polls until ctx ends. It implements manager.Runnable.
func (p *Poller) Start(ctx context.Context) error {
	for ctx.Err() == nil {
		began := time.Now()
		p.plan(ctx, began)
		pause := min(max(pauseFactor*time.Since(began), shortestPause), longestPause)
		p.poll(ctx, p.schedule.next())
		jobs.Sleep(ctx, pause)
	}
	return nil
}

// plan tells the schedule which apps there are, and which of them have failed a call.
func (p *Poller) plan(ctx context.Context, now time.Time) {
	if p.schedule.sweepDue(now) {
		p.beginSweep(ctx, now)
	}
	if !p.schedule.hasApps {
		return
	}
	routers, err := p.Counters(ctx)
	if err != nil {
		ctrl.LoggerFrom(ctx).V(1).Info("Cannot read the routers' counters, so a worker's restart is noticed late", "error", err.Error())
		return
	}
	for name, failed := range p.schedule.newlyCalled(routers) {
		if function := p.Function(ctx, name); function != nil && children.AppOf(function).Name != "" && (failed || p.followsSchedules(ctx, children.AppOf(function))) {
			p.schedule.suspect(children.AppOf(function))
		}
	}
}

// followsSchedules reports whether a call that went well may change what an app's status says of its schedules.
func (p *Poller) followsSchedules(ctx context.Context, key client.ObjectKey) bool {
	var app v1alpha1.FunctionApp
	return p.Cache.Get(ctx, key, &app, client.UnsafeDisableDeepCopy) == nil &&
		slices.ContainsFunc(app.Status.Schedules, func(schedule v1alpha1.ScheduleStatus) bool { return schedule.Failing() || app.Status.Route == nil })
}

func (p *Poller) beginSweep(ctx context.Context, now time.Time) {
	var apps v1alpha1.FunctionAppList
	if err := p.Cache.List(ctx, &apps, client.UnsafeDisableDeepCopy); err != nil {
		logUnlessStopping(ctx, err)
		return
	}
	keys := make([]client.ObjectKey, len(apps.Items))
	for i := range apps.Items {
		keys[i] = client.ObjectKeyFromObject(&apps.Items[i])
	}
	for app := range p.records.Range {
		if !slices.Contains(keys, app.(client.ObjectKey)) {
			p.records.Delete(app)
		}
	}
	p.schedule.beginSweep(keys, now)
}

func (p *Poller) poll(ctx context.Context, apps []client.ObjectKey) {
	var polls sync.WaitGroup
	for _, app := range apps {
		polls.Go(func() {
			news, err := p.pollApp(ctx, app)
			if logUnlessStopping(ctx, client.IgnoreNotFound(err)); news {
				p.WakeApp(app)
			}
		})
	}
	polls.Wait()
	for _, app := range apps {
		if p.Findings(app).Waiting > 0 { // The metrics should show the queue until it is gone.
			p.schedule.suspect(app)
		}
	}
}

// pollApp probes an app's ready pods, and reports whether they have news for it.
func (p *Poller) pollApp(ctx context.Context, key client.ObjectKey) (news bool, _ error) {
	var app v1alpha1.FunctionApp
	if err := p.Cache.Get(ctx, key, &app, client.UnsafeDisableDeepCopy); err != nil || v1alpha1.Released(&app) {
		return false, err
	}
	var list corev1.PodList
	err := p.Cache.List(ctx, &list, client.InNamespace(key.Namespace), client.MatchingFields{fission.AppIndex: key.Name}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return false, err
	}
	instances, exists := map[string]v1alpha1.Instance{}, sets.New[types.UID]()
	for _, instance := range app.Status.Instances {
		instances[instance.Name] = instance
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		exists.Insert(pod.UID)
		return instances[fission.FunctionOf(&pod)].Name == "" || !fission.PodReady(&pod)
	})
	reports := probe.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Details(ctx, p.Pods, pod, fission.ProbeToken(&app, fission.FunctionOf(pod)))
	})

	p.recording.Lock()
	defer p.recording.Unlock()
	next, now := p.recordOf(key).clone(), p.Clock.Now()
	next.Waiting = 0
	for i, report := range reports {
		if report != nil {
			news = next.add(instances[fission.FunctionOf(&pods[i])], &pods[i], *report, now) || news
		}
	}
	maps.DeleteFunc(next.Instances, func(name string, _ probe.InstanceFindings) bool {
		return instances[name].State != v1alpha1.InstanceServing
	})
	maps.DeleteFunc(next.counted, func(pod types.UID, _ podCounts) bool { return !exists.Has(pod) })
	if next.settle(&app, now); next.empty() {
		p.records.Delete(key)
	} else {
		p.records.Store(key, next)
	}
	return news, nil
}

func logUnlessStopping(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not find the guards to probe")
	}
}

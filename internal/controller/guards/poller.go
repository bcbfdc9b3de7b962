// Package guards asks the guards of serving pods for what no watch reports, such as a replaced worker or a shed call.
package guards

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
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
	// findings maps the key of an app to a map[string]probe.Findings, by instance.
	findings sync.Map
}

// Findings returns what is known of an app's serving instances, by their names. Do not change the map.
func (p *Poller) Findings(app client.ObjectKey) map[string]probe.Findings {
	stored, _ := p.findings.Load(app)
	findings, _ := stored.(map[string]probe.Findings)
	return findings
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
	for _, name := range p.schedule.newlyFailing(routers) {
		if function := p.Function(ctx, name); function != nil && children.AppOf(function).Name != "" {
			p.schedule.suspect(children.AppOf(function))
		}
	}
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
	for app := range p.findings.Range {
		if !slices.Contains(keys, app.(client.ObjectKey)) {
			p.findings.Delete(app)
		}
	}
	p.schedule.beginSweep(keys, now)
}

func (p *Poller) poll(ctx context.Context, apps []client.ObjectKey) {
	var polls sync.WaitGroup
	for _, app := range apps {
		polls.Go(func() { logUnlessStopping(ctx, client.IgnoreNotFound(p.pollApp(ctx, app))) })
	}
	polls.Wait()
}

// pollApp probes the ready pods of an app's serving instances, and wakes the app if they have news.
func (p *Poller) pollApp(ctx context.Context, key client.ObjectKey) error {
	var app v1alpha1.FunctionApp
	if err := p.Cache.Get(ctx, key, &app, client.UnsafeDisableDeepCopy); err != nil || v1alpha1.Released(&app) {
		return err
	}
	var list corev1.PodList
	err := p.Cache.List(ctx, &list, client.InNamespace(key.Namespace), client.MatchingFields{fission.AppIndex: key.Name}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return err
	}
	known, findings := p.Findings(key), map[string]probe.Findings{}
	for _, instance := range app.Status.Instances {
		if instance.State == v1alpha1.InstanceServing {
			findings[instance.Name] = known[instance.Name]
		}
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		_, serving := findings[fission.FunctionOf(&pod)]
		return !serving || !fission.PodReady(&pod)
	})
	news := false
	for i, report := range probe.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) *guard.Report {
		return probe.Guard(ctx, p.Pods, pod, fission.ProbeToken(&app, fission.FunctionOf(pod)))
	}) {
		if instance := fission.FunctionOf(&pods[i]); report != nil {
			found := findings[instance]
			news = addReport(&found, pods[i].Name, *report, p.Clock.Now()) || news
			findings[instance] = found
		}
	}
	if news || known != nil {
		p.findings.Store(key, findings)
	}
	if news {
		p.WakeApp(key)
	}
	return nil
}

// addReport returns whether the app must hear of it at once. For an overload that goes on, the app has its own timer.
func addReport(found *probe.Findings, pod string, report guard.Report, now time.Time) (news bool) {
	if report.Restart != nil && report.Restart.At.After(found.Restart.At) {
		found.Restart, news = probe.Restart{Restart: *report.Restart, Pod: pod}, true
	}
	since := time.Duration(report.SinceShedMillis) * time.Millisecond
	if shedAt := now.Add(-since); since > 0 && since < rollout.OverloadPeriod && shedAt.After(found.ShedAt) {
		found.ShedAt, news = shedAt, news || now.Sub(found.ShedAt) >= rollout.OverloadPeriod
	}
	return news
}

func logUnlessStopping(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not find the guards to probe")
	}
}

package app

import (
	"cmp"
	"context"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// observeRoutes finds whether the app can have all the routes and schedules of its spec, and what it keeps if not.
func observeRoutes(ctx context.Context, c children.Clients, set *children.Set, grant *route.Grant) (choice rollout.RouteChoice, _ error) {
	table, err := readRouteTable(ctx, c, set, grant)
	if err != nil {
		return choice, err
	}
	choice.Kept = rollout.Triggers{Routes: table.Kept(), Schedules: rollout.TriggersOf(&set.App.Status).Schedules}
	if choice.Wanted.Routes, choice.Failure = table.Wanted(); choice.Failure != nil {
		return choice, nil
	}
	if err = checkExposures(ctx, c, table, choice.Wanted.Routes); err == nil {
		choice.Wanted.Schedules, err = wantedSchedules(ctx, c, set.App)
	}
	choice.Failure, err = statuserr.Catch(err)
	return choice, err
}

// readRouteTable reads the triggers that could stand in the way of the app's routes.
func readRouteTable(ctx context.Context, c children.Clients, set *children.Set, grant *route.Grant) (route.Table, error) {
	table := route.Table{App: set.App, Grant: grant, Namespaces: sets.New[string]()}
	listed := sets.New[client.ObjectKey]()
	add := func(trigger *fv1.HTTPTrigger, managed bool) {
		if key := client.ObjectKeyFromObject(trigger); !listed.Has(key) {
			listed.Insert(key)
			table.Triggers = append(table.Triggers, fission.TableEntry(trigger, managed))
		}
	}
	for _, trigger := range set.Triggers {
		add(trigger, true)
	}
	for _, name := range table.TriggerNames() {
		if set.Triggers[name] != nil {
			continue
		}
		if trigger, err := children.GetFission[fv1.HTTPTrigger](ctx, c, client.ObjectKey{Namespace: set.App.Namespace, Name: name}); err != nil {
			return table, err
		} else if trigger != nil {
			add(trigger, false)
		}
	}
	settled := table.HoldsAllRoutes()
	for _, path := range table.Paths() {
		if err := c.Cache.Get(ctx, client.ObjectKey{Name: route.Root(path)}, &corev1.Namespace{}, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
			return table, err
		} else if err == nil {
			table.Namespaces.Insert(route.Root(path))
		}
		keys := route.OverlapKeys(path)
		if settled { // A path such as /{name} overlaps every trigger of the cluster.
			keys = []string{route.SamePathKey(path)}
		}
		near, err := listTriggers(ctx, c.Fission, keys...)
		if err != nil {
			return table, err
		}
		for i := range near {
			add(&near[i], false)
		}
	}
	return table, nil
}

// listTriggers returns the triggers under some keys of fission.PathIndex. They are the cache's own, so do not change them.
func listTriggers(ctx context.Context, cluster *fission.Cluster, keys ...string) (all []fv1.HTTPTrigger, _ error) {
	for _, key := range keys {
		var triggers fv1.HTTPTriggerList
		if err := cluster.Reader().List(ctx, &triggers, client.MatchingFields{fission.PathIndex: key}, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		all = append(all, triggers.Items...)
	}
	return all, nil
}

func checkExposures(ctx context.Context, c children.Clients, table route.Table, wanted []v1alpha1.RouteStatus) error {
	for i, r := range wanted {
		had := ptr.Deref(table.Named(route.TriggerNameAt(table.App, i, r)), route.Trigger{})
		if err := checkExposure(ctx, c, r.Exposure, had.Exposure); err != nil {
			return err
		}
	}
	return nil
}

// checkExposure finds what a new gateway or certificate lacks. Fission would go on without it, and say so only in its log.
func checkExposure(ctx context.Context, c children.Clients, wanted, had v1alpha1.Exposure) error {
	if wanted.Gateway != nil && had.Gateway == nil {
		failure, err := c.Fission.CheckGatewayAPI(ctx)
		return cmp.Or(err, statuserr.From(failure))
	}
	ingress := wanted.Ingress
	if ingress == nil || ingress.TLSSecret == "" || had.Ingress != nil && had.Ingress.TLSSecret == ingress.TLSSecret || route.IssuesCertificate(ingress) {
		return nil
	}
	err := c.Cache.Get(ctx, client.ObjectKey{Namespace: c.Fission.Namespace(), Name: string(ingress.TLSSecret)}, children.Metadata("Secret"))
	if apierrors.IsNotFound(err) {
		return statuserr.Newf(v1alpha1.ReasonReferenceNotFound,
			"namespace %s, where Fission puts Ingresses, has no Secret %s for ingress.tlsSecret; create it there", c.Fission.Namespace(), ingress.TLSSecret)
	}
	return err
}

func wantedSchedules(ctx context.Context, c children.Clients, app *v1alpha1.FunctionApp) ([]v1alpha1.Schedule, error) {
	schedules := route.Schedules(app)
	for i := range schedules {
		schedule := &schedules[i]
		timer, err := children.GetFission[fv1.TimeTrigger](ctx, c, client.ObjectKey{Namespace: app.Namespace, Name: fission.TimerName(app, *schedule)})
		switch {
		case err != nil:
			return nil, err
		case timer == nil:
			if !slices.ContainsFunc(app.Status.Schedules, func(recorded v1alpha1.ScheduleStatus) bool { return recorded.Adopt == schedule.Adopt }) {
				schedule.Adopt = "" // There is nothing to take over, as on a new cluster.
			}
		case !route.Adoptable(app, metav1.GetControllerOf(timer)):
			return nil, statuserr.From(route.CheckAdoptable(app, children.Describe(timer), metav1.GetControllerOf(timer)))
		case fission.RunsSchedule(timer, schedule.Cron) && fission.TimerError(timer) != "":
			return nil, statuserr.Newf(v1alpha1.ReasonInvalidSchedule,
				"spec.schedules[%d].cron: Fission's timer does not run it; change it: %s", i, fission.TimerError(timer))
		}
	}
	return schedules, nil
}

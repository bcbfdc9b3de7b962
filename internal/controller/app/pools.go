package functionapp

import (
	"context"
	"errors"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

// pool is an Environment that Pooled apps share, with what Fission has made of it.
type pool struct {
	// environment is nil if it does not exist.
	environment *fv1.Environment
	fission.PoolWorkloads
}

func (p *pass) readPool(ctx context.Context, name string) (pool, error) {
	environment, err := p.poolEnvironment(ctx, name)
	if err != nil {
		return pool{}, err
	}
	workloads, err := fission.ReadPoolWorkloads(ctx, p.cache, client.ObjectKey{Namespace: p.app.Namespace, Name: name})
	return pool{environment, workloads}, err
}

func (p *pass) poolEnvironment(ctx context.Context, name string) (*fv1.Environment, error) {
	if !p.Fission.Installed() {
		return nil, nil
	}
	environment := &fv1.Environment{}
	if err := p.Fission.Reader().Get(ctx, client.ObjectKey{Namespace: p.app.Namespace, Name: name}, environment); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return environment, nil
}

// readPools reads the pool of each instance, and returns the pods there that may be this app's.
func (p *pass) readPools(ctx context.Context) (pods []corev1.Pod, err error) {
	p.pools = map[string]pool{}
	for _, name := range poolsOf(p.app, func(v1alpha1.Instance) bool { return true }) {
		if p.pools[name], err = p.readPool(ctx, name); err != nil {
			return nil, err
		}
		for _, pod := range p.pools[name].Pods {
			if app := pod.Labels[v1alpha1.AppLabel]; app == "" || app == p.app.Name {
				pods = append(pods, *pod.DeepCopy())
			}
		}
	}
	return pods, nil
}

func poolsOf(app *v1alpha1.FunctionApp, counts func(v1alpha1.Instance) bool) (names []string) {
	for _, instance := range app.Status.Instances {
		if name := fission.PoolName(instance.Makeup); name != "" && counts(instance) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// indexByPoolsUsed is the function of fission.PoolIndex for apps.
func indexByPoolsUsed(app client.Object) []string {
	return poolsOf(app.(*v1alpha1.FunctionApp), func(i v1alpha1.Instance) bool { return i.State != v1alpha1.InstanceRemoving })
}

// ensurePool makes an instance's pool, unless another app has.
func (b assembly) ensurePool(ctx context.Context) error {
	wanted := b.blueprint.Pool(b.instance.Makeup)
	live := b.pools[wanted.Name].environment
	switch {
	case live == nil:
		err := b.store(ctx, "creating", wanted, func() error { return b.client.Create(ctx, wanted) })
		if apierrors.IsAlreadyExists(err) {
			return b.reclaimPool(ctx, wanted)
		} else if err != nil {
			return err
		}
		live = wanted
	case fission.Edited(live):
		if err := b.putBack(ctx, live, wanted); err != nil {
			return err
		}
	}
	return b.ensureHeldGuard(ctx, live)
}

// ensureHeldGuard leaves the Secret of a deleted pool to the garbage collector, whose work brings another pass.
func (b assembly) ensureHeldGuard(ctx context.Context, pool *fv1.Environment) error {
	if b.blueprint.Language.HeldGuard == nil {
		return nil
	}
	if version, err := b.versionOf(ctx, "Secret", pool.Name); version != "" || err != nil {
		return err
	}
	secret := b.blueprint.HeldGuard(pool)
	return client.IgnoreAlreadyExists(b.store(ctx, "creating", secret, func() error { return b.client.Create(ctx, secret) }))
}

// reclaimPool brings back into the cache a pool from which someone took our labels.
func (b assembly) reclaimPool(ctx context.Context, wanted *fv1.Environment) error {
	var found fv1.Environment
	if err := b.live.Get(ctx, client.ObjectKeyFromObject(wanted), &found); err != nil {
		return errors.Join(client.IgnoreNotFound(err), errStale)
	}
	if _, labelled := found.Labels[v1alpha1.AppLabel]; labelled {
		return errStale
	}
	found.Labels = merged(found.Labels, wanted.Labels)
	return b.update(ctx, &found)
}

// removeUnusedPool deletes a pool, which may be nil, if no app needs it. One that starts to need it just now makes it again.
func (p *pass) removeUnusedPool(ctx context.Context, environment *fv1.Environment) error {
	if environment == nil || slices.Contains(indexByPoolsUsed(p.app), environment.Name) {
		return nil
	}
	name := environment.Name
	users, err := p.appsWhere(ctx, p.app.Namespace, fission.PoolIndex, name)
	if err != nil || slices.ContainsFunc(users, func(user reconcile.Request) bool { return user.NamespacedName != p.key }) {
		return err
	}
	// A Function can outlive its app, when that is released or orphaned.
	var functions fv1.FunctionList
	err = p.Fission.Reader().List(ctx, &functions, client.InNamespace(p.app.Namespace), client.UnsafeDisableDeepCopy)
	if err != nil || slices.ContainsFunc(functions.Items, func(f fv1.Function) bool { return f.Spec.Environment.Name == name && f.DeletionTimestamp == nil }) {
		return err
	}
	return p.delete(ctx, environment)
}

// itsAppOrPool also finds the apps concerned with what belongs to a pool. A cold start changes several
// of its objects, and a pass for each app of the pool would take the CPU from the pod that is starting.
func (r *Reconciler) itsAppOrPool(ctx context.Context, child client.Object) []reconcile.Request {
	namespace, pool := child.GetNamespace(), child.GetLabels()[v1alpha1.PoolLabel]
	if child.GetLabels()[v1alpha1.AppLabel] != "" || pool == "" {
		return itsApp(ctx, child)
	}
	routine := false
	switch child := child.(type) {
	case *appsv1.Deployment:
		routine = fission.DeploymentObstacle(child) == nil
	case *corev1.Pod:
		if function := r.takerOf(ctx, child); function != nil && !fission.Specializing(child) {
			return itsApp(ctx, function)
		}
		routine = fission.PodObstacle(child) == nil
	}
	if routine {
		return r.find(ctx, namespace, needIndex, needsPool+pool)
	}
	return r.find(ctx, namespace, fission.PoolIndex, pool)
}

// coldStartGrace is ample for a cold start's first call, with which a pass would compete for the CPU.
const coldStartGrace = time.Second

// podEvents puts off the pass for a pod that a call has just taken. That pass only labels it.
func (r *Reconciler) podEvents() handler.EventHandler {
	atOnce := handler.EnqueueRequestsFromMapFunc(r.itsAppOrPool)
	return handler.Funcs{
		CreateFunc: atOnce.Create, DeleteFunc: atOnce.Delete,
		UpdateFunc: func(ctx context.Context, change event.UpdateEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			before, pod := change.ObjectOld.(*corev1.Pod), change.ObjectNew.(*corev1.Pod)
			if !fission.Specializing(before) || fission.Specializing(pod) {
				atOnce.Update(ctx, change, queue)
				return
			}
			for _, app := range r.itsAppOrPool(ctx, before) {
				queue.Add(app)
			}
			for _, app := range r.itsAppOrPool(ctx, pod) {
				queue.AddAfter(app, coldStartGrace)
			}
		},
	}
}

// takerOf returns the Function that has taken a pod from its pool, if any.
func (r *Reconciler) takerOf(ctx context.Context, pod *corev1.Pod) *fv1.Function {
	function, key := &fv1.Function{}, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[fv1.FUNCTION_NAME]}
	if key.Name == "" || !r.Fission.Installed() || r.Fission.Reader().Get(ctx, key, function) != nil {
		return nil
	}
	return function
}

// poolsAwaited leaves out the pools in which the app only serves, and takes a pod when it is called.
func poolsAwaited(app *v1alpha1.FunctionApp) []string {
	ready := meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionReady)
	return poolsOf(app, func(i v1alpha1.Instance) bool { return !ready || i.State != v1alpha1.InstanceServing || i.Replicas > 0 })
}

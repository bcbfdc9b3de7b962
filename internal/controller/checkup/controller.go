// Package checkup runs the doctor's checks inside the operator, and logs each finding that changes. It writes nothing to the cluster.
package checkup

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/doctor"
)

// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=services,verbs=list;watch

// debouncePeriod turns a burst of changes into one reconcile.
const debouncePeriod = time.Second

// Reconciler examines Fission whenever something changes that a check looks at.
type Reconciler struct {
	SystemNamespaces fission.SystemNamespaces

	objects, network client.Reader
	findings         atomic.Pointer[[]doctor.Finding]
}

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// SetupWithManager adds a cache of Fission's Services and budgets, and of all NetworkPolicies, since the manager's holds only those of tenants.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager) error {
	ofFission := cache.ByObject{Namespaces: map[string]cache.Config{r.SystemNamespaces.Fission: {}}}
	network, err := cache.New(manager.GetConfig(), cache.Options{
		HTTPClient: manager.GetHTTPClient(), Scheme: manager.GetScheme(), Mapper: manager.GetRESTMapper(),
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject:         map[client.Object]cache.ByObject{&corev1.Service{}: ofFission, &policyv1.PodDisruptionBudget{}: ofFission},
	})
	if err != nil {
		return err
	}
	if err := manager.Add(network); err != nil {
		return err
	}
	r.objects, r.network = manager.GetCache(), network

	enqueue := func(q queue) { q.AddAfter(ctrl.Request{}, debouncePeriod) }
	changes := handler.Funcs{
		CreateFunc: func(_ context.Context, _ event.CreateEvent, q queue) { enqueue(q) },
		DeleteFunc: func(_ context.Context, _ event.DeleteEvent, q queue) { enqueue(q) },
		UpdateFunc: func(_ context.Context, _ event.UpdateEvent, q queue) { enqueue(q) },
	}
	only := func(matches func(client.Object) bool) builder.Predicates {
		return builder.WithPredicates(predicate.NewPredicateFuncs(matches))
	}
	return ctrl.NewControllerManagedBy(manager).Named("checkup").
		Watches(&corev1.Pod{}, changes, only(func(pod client.Object) bool { return pod.GetNamespace() == r.SystemNamespaces.Fission })).
		Watches(&corev1.Namespace{}, changes, only(func(namespace client.Object) bool {
			return namespace.GetName() == r.SystemNamespaces.Fission || namespace.GetName() == r.SystemNamespaces.Operator
		})).
		Watches(&v1alpha1.FunctionApp{}, changes, builder.WithPredicates(guardTroubleChanged)).
		WatchesRawSource(source.Kind[client.Object](network, &networkingv1.NetworkPolicy{}, changes)).
		WatchesRawSource(source.Kind[client.Object](network, &corev1.Service{}, changes)).
		WatchesRawSource(source.Kind[client.Object](network, &policyv1.PodDisruptionBudget{}, changes)).
		Complete(r)
}

// guardTroubleChanged passes, of an app's many updates, only those that a check can see.
var guardTroubleChanged = predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	before, wasApp := update.ObjectOld.(*v1alpha1.FunctionApp)
	after, isApp := update.ObjectNew.(*v1alpha1.FunctionApp)
	return wasApp && isApp && doctor.GuardTrouble(before) != doctor.GuardTrouble(after)
}}

// Findings returns the latest findings, and none before the first examination.
func (r *Reconciler) Findings() []doctor.Finding { return ptr.Deref(r.findings.Load(), nil) }

// Reconcile examines the installation.
func (r *Reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	installation, err := doctor.Read(ctx, r.objects, r.network, r.SystemNamespaces)
	if err != nil {
		return ctrl.Result{}, err
	}
	known, findings := r.Findings(), doctor.Examine(installation)
	r.findings.Store(&findings)
	for _, finding := range findings {
		log := ctrl.LoggerFrom(ctx).WithValues("check", finding.Check, "result", finding.Result)
		wasNotOK := slices.ContainsFunc(known, func(old doctor.Finding) bool { return old.Check == finding.Check && old.Result != doctor.OK })
		switch {
		case finding.Result != doctor.OK && !slices.Contains(known, finding):
			log.Info(finding.Message, "cure", finding.Cure)
		case finding.Result == doctor.OK && wasNotOK:
			log.Info(finding.Message)
		}
	}
	return ctrl.Result{}, errors.Join(installation.ServicesUnread, installation.BudgetsUnread, installation.PoliciesUnread, installation.GuardlessUnread)
}

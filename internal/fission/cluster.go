// Package fission builds and names Fission's objects, and reads its installation, routers and pods.
package fission

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/kube/paged"
)

// +kubebuilder:rbac:groups=fission.io,resources=fissiontenants,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch

const (
	// AppIndex finds objects by AppLabel.
	AppIndex = "app"
	// PathIndex finds HTTPTriggers by route.IndexKeys.
	PathIndex      = "path"
	namespaceIndex = "spec.namespace"

	discoveryPeriod = time.Second
)

// Cluster gives access to the Fission installation. Fission may be installed after the operator, so
// its kinds have a cache of their own, which starts once their CRDs exist.
type Cluster struct {
	manager   ctrl.Manager
	core      corev1client.CoreV1Interface
	namespace string

	cache atomic.Pointer[cache.Cache]
	// token is the latest login token from a router, if Fission's authentication is on.
	token atomic.Pointer[string]
	// checked is closed once the first search for Fission's CRDs has a result. installed is closed once the cache has synced.
	checked, installed chan struct{}
}

// NewCluster adds a Cluster to a manager. namespace is where Fission runs.
func NewCluster(manager ctrl.Manager, namespace string) (*Cluster, error) {
	core, err := corev1client.NewForConfigAndClient(manager.GetConfig(), manager.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	c := &Cluster{manager: manager, core: core, namespace: namespace, checked: make(chan struct{}), installed: make(chan struct{})}
	return c, manager.Add(c)
}

// Namespace is where Fission's programs run.
func (c *Cluster) Namespace() string { return c.namespace }

// Installed reports whether Fission's CRDs exist. A controller that watches a Source starts only once the answer is known.
func (c *Cluster) Installed() bool { return c.cache.Load() != nil }

// Reader reads Fission's kinds once they are Installed: all FissionTenants,
// HTTPTriggers and TimeTriggers, and of the other kinds those that have AppLabel.
// Its only pods and Deployments are those of builders.
func (c *Cluster) Reader() client.Reader { return *c.cache.Load() }

// NeedLeaderElection is false, so that a standby replica has a warm cache.
func (c *Cluster) NeedLeaderElection() bool { return false }

// Start waits for Fission's CRDs, and then runs the cache.
func (c *Cluster) Start(ctx context.Context) error {
	log := ctrl.Log.WithName("fission")
	var absent bool
	err := wait.PollUntilContextCancel(ctx, discoveryPeriod, true, func(context.Context) (bool, error) {
		err := c.discover()
		switch {
		case meta.IsNoMatchError(err) && !absent:
			absent = true
			close(c.checked)
			log.Info("Waiting for Fission's CRDs")
		case err != nil && !meta.IsNoMatchError(err):
			log.Error(err, "Could not look for Fission's CRDs")
		}
		return err == nil, nil
	})
	if err != nil {
		return nil //nolint:nilerr // The manager is stopping.
	}
	objects, err := c.newCache(ctx)
	if err != nil {
		return fmt.Errorf("caching Fission's objects: %w", err)
	}
	go func() {
		if objects.WaitForCacheSync(ctx) {
			c.cache.Store(&objects)
			close(c.installed)
			if !absent {
				close(c.checked)
			}
		}
	}()
	return objects.Start(ctx)
}

func (c *Cluster) discover() error {
	for _, kind := range []string{"Environment", "Package", "Function", "HTTPTrigger", "FissionTenant", "TimeTrigger", "MessageQueueTrigger", "KubernetesWatchTrigger"} {
		if _, err := c.manager.GetRESTMapper().RESTMapping(fv1.SchemeGroupVersion.WithKind(kind).GroupKind(), "v1"); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) newCache(ctx context.Context) (cache.Cache, error) {
	objects, err := cache.New(c.manager.GetConfig(), cache.Options{
		HTTPClient: c.manager.GetHTTPClient(), Scheme: c.manager.GetScheme(), Mapper: c.manager.GetRESTMapper(),
		DefaultTransform: Compact, NewInformer: paged.NewInformer,
		ByObject: map[client.Object]cache.ByObject{
			&fv1.Environment{}:   {Label: AppSelector()},
			&fv1.Function{}:      {Label: AppSelector()},
			&fv1.Package{}:       {Label: AppSelector(), Transform: compactPackage},
			&corev1.Pod{}:        builderCacheOptions(),
			&appsv1.Deployment{}: builderCacheOptions(),

			&fv1.MessageQueueTrigger{}:    {Label: AppSelector()},
			&fv1.KubernetesWatchTrigger{}: {Label: AppSelector()},
		},
	})
	if err != nil {
		return nil, err
	}
	return objects, errors.Join(
		objects.IndexField(ctx, &fv1.Environment{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.Package{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.Function{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &corev1.Pod{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &appsv1.Deployment{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.HTTPTrigger{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.TimeTrigger{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.MessageQueueTrigger{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.KubernetesWatchTrigger{}, AppIndex, IndexByApp),
		objects.IndexField(ctx, &fv1.HTTPTrigger{}, PathIndex, func(o client.Object) []string {
			return route.IndexKeys(RouteOf(o.(*fv1.HTTPTrigger)).Path)
		}),
		objects.IndexField(ctx, &fv1.FissionTenant{}, namespaceIndex, func(o client.Object) []string {
			return []string{o.(*fv1.FissionTenant).Spec.Namespace}
		}),
	)
}

// AppSelector selects the objects that belong to some FunctionApp.
func AppSelector() labels.Selector {
	return labels.NewSelector().Add(require(v1alpha1.AppLabel, selection.Exists))
}

// IndexByApp is the indexer for AppIndex.
func IndexByApp(o client.Object) []string {
	if app := o.GetLabels()[v1alpha1.AppLabel]; app != "" {
		return []string{app}
	}
	return nil
}

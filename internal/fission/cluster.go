// Package fission is all that the operator knows about Fission: how its objects
// are built and named, and how its installation, routers and pods are read.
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

// Cluster is the Fission installation, which may come after the operator. Its
// kinds have a cache of their own, since none can be made before their CRDs exist.
type Cluster struct {
	manager   ctrl.Manager
	core      corev1client.CoreV1Interface
	namespace string

	cache atomic.Pointer[cache.Cache]
	// token is the last that a router gave out, if Fission's authentication is on.
	token atomic.Pointer[string]
	// looked is closed once Installed can be believed, and found once it is true.
	looked, found chan struct{}
}

// NewCluster adds to a manager the Fission whose programs run in a namespace.
func NewCluster(manager ctrl.Manager, namespace string) (*Cluster, error) {
	core, err := corev1client.NewForConfigAndClient(manager.GetConfig(), manager.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	c := &Cluster{manager: manager, core: core, namespace: namespace, looked: make(chan struct{}), found: make(chan struct{})}
	return c, manager.Add(c)
}

// Namespace is where Fission's programs run.
func (c *Cluster) Namespace() string { return c.namespace }

// Installed reports whether Fission's CRDs exist. It can be believed in any controller that watches a Source.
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
			close(c.looked)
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
			close(c.found)
			if !absent {
				close(c.looked)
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
			&fv1.Environment{}:   {Label: OfApps()},
			&fv1.Function{}:      {Label: OfApps()},
			&fv1.Package{}:       {Label: OfApps(), Transform: shedCode},
			&corev1.Pod{}:        builders(),
			&appsv1.Deployment{}: builders(),

			&fv1.MessageQueueTrigger{}:    {Label: OfApps()},
			&fv1.KubernetesWatchTrigger{}: {Label: OfApps()},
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

// OfApps selects the objects that belong to some FunctionApp.
func OfApps() labels.Selector {
	exists, _ := labels.NewRequirement(v1alpha1.AppLabel, selection.Exists, nil) // The key is a valid constant.
	return labels.NewSelector().Add(*exists)
}

// IndexByApp is the function of AppIndex.
func IndexByApp(o client.Object) []string {
	if app := o.GetLabels()[v1alpha1.AppLabel]; app != "" {
		return []string{app}
	}
	return nil
}

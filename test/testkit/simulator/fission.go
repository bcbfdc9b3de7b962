// Package simulator plays Fission, and the nodes that its pods run on, against
// an API server that has neither. It writes the objects that Fission would, and
// answers for its routers and function pods in memory. No user code runs.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Namespace is where the simulated Fission is installed.
const Namespace = "fission"

// Fission is the simulator. Its methods may be called from any goroutine.
type Fission struct {
	// Storage is the storage service.
	Storage Storage

	// client reads from the API server; cached, from the informers.
	client, cached client.Client
	network        *network
	// storageIP is where the storage service also listens, on loopback.
	storageIP string

	// specializing is held while a pod is taken from a pool.
	specializing sync.Mutex

	mu           sync.Mutex
	random       *rand.Rand
	tenancy      Tenancy
	scripts      []script
	buildScripts []buildScript
	// builds holds each that has begun to run.
	builds    []Match
	functions map[types.NamespacedName]*function
	// verified holds every Function that was probed, and whether it has said that its code is loaded.
	verified       map[types.NamespacedName]bool
	routers        []*router
	authentication *authentication
	metricsDown    bool
	callsRouted    int
	functionWork   workqueue.TypedRateLimitingInterface[ctrl.Request]
}

// New returns a Fission that is not yet installed. It can be scripted already.
func New(c client.Client) *Fission {
	return &Fission{
		client: c, network: newNetwork(), random: rand.New(rand.NewPCG(1, 1)), tenancy: TenancyCluster,
		functions: map[types.NamespacedName]*function{}, verified: map[types.NamespacedName]bool{},
	}
}

// Install creates Fission's namespace, executor and two routers, and adds its
// controllers to a manager, which may be running. Fission's CRDs must exist.
func (f *Fission) Install(ctx context.Context, manager ctrl.Manager) error {
	f.cached = manager.GetClient()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}}
	if err := f.client.Create(ctx, namespace); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	for index := range 2 {
		if err := f.startRouter(ctx, index); err != nil {
			return fmt.Errorf("starting a router: %w", err)
		}
	}
	return errors.Join(
		f.setupTenancy(manager), f.setupExecutor(ctx, manager), f.setupPools(ctx, manager), f.setupBuilders(manager), f.startStorage(ctx),
		onChange(ctx, manager, &fv1.HTTPTrigger{}, f.noteTrigger),
		onChange(ctx, manager, &corev1.Pod{}, f.notePod),
		f.SetTenancy(ctx, TenancyCluster))
}

// Close ends all connections.
func (f *Fission) Close() error {
	err := f.network.server.Close()
	f.network.mu.Lock()
	defer f.network.mu.Unlock()
	return errors.Join(err, f.network.failure)
}

// onChange calls note with each change to a kind, in order.
func onChange[T client.Object](ctx context.Context, manager ctrl.Manager, kind T, note func(object T, deleted bool)) error {
	informer, err := manager.GetCache().GetInformer(ctx, kind)
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { note(object.(T), false) },
		UpdateFunc: func(_, object any) { note(object.(T), false) },
		DeleteFunc: func(object any) {
			if missed, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = missed.Obj
			}
			note(object.(T), true)
		},
	})
	return err
}

func (f *Fission) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

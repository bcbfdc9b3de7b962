// Package simulator simulates Fission and the nodes that run its pods, for an API
// server that has neither. It writes the objects that Fission would, and serves
// the routers and function pods in memory. No user code runs.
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
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/testkit/internal/background"
)

// Namespace is where the simulated Fission is installed.
const Namespace = "fission"

// Fission is the simulator. Its methods may be called from any goroutine.
type Fission struct {
	// Storage is the storage service.
	Storage Storage

	// client reads from the API server, and cached reads from the informers.
	client, cached client.Client
	network        *network
	// storageIP is the storage service's loopback address, if UseLoopback was called.
	storageIP string

	// specializeMu is held while a pod is taken from a pool.
	specializeMu sync.Mutex

	mu           sync.Mutex
	random       *rand.Rand
	tenancy      Tenancy
	scripts      []script
	buildScripts []buildScript
	// builds holds the builds that have started.
	builds    []Match
	functions map[types.NamespacedName]*function
	// unscheduled holds the Function of each pod that has found no node.
	unscheduled map[types.UID]*function
	// verified has a key for every probed Function. The value is true once a probe found its code loaded.
	verified       map[types.NamespacedName]bool
	routers        []*router
	authentication *authentication
	removedImages  []string
	metricsDown    bool
	callsRouted    int
	functionQueue  workqueue.TypedRateLimitingInterface[ctrl.Request]
}

// New returns a Fission that is not yet installed. It can be scripted already.
func New(c client.Client) *Fission {
	return &Fission{
		client: c, network: newNetwork(), random: rand.New(rand.NewPCG(1, 1)), tenancy: TenancyCluster,
		functions: map[types.NamespacedName]*function{}, verified: map[types.NamespacedName]bool{}, unscheduled: map[types.UID]*function{},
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
		f.setupTenancy(manager), f.setupExecutor(ctx, manager), f.setupPools(ctx, manager), f.setupBuilders(manager), f.setupPlaceholders(manager), f.startStorage(ctx),
		background.OnChange(ctx, manager.GetCache(), &fv1.HTTPTrigger{}, f.onTriggerEvent),
		background.OnChange(ctx, manager.GetCache(), &corev1.Pod{}, f.onPodEvent),
		f.SetTenancy(ctx, TenancyCluster))
}

// Close ends all connections.
func (f *Fission) Close() error {
	err := f.network.server.Close()
	f.network.mu.Lock()
	defer f.network.mu.Unlock()
	return errors.Join(err, f.network.listenErr)
}

func (f *Fission) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

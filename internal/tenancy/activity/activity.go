// Package activity finds out whether a namespace is in use. Calls, changes to apps, and pods that are not Fission's count as use.
package activity

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const digestLength = 16

// nonFissionPods leaves out function pods, warm pools and builders, which run whether or not anyone calls.
var nonFissionPods, _ = labels.Parse("!executorType,owner!=buildermgr")

// +kubebuilder:rbac:groups="",resources=pods,verbs=list
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=list

// Observer takes readings. It is safe for concurrent use.
type Observer struct {
	// Live reads from the API server.
	Live client.Reader
	// Counters reads every router, or fails.
	Counters func(context.Context) ([]traffic.Counters, error)
	// Destinations is fission.Cluster's method of that name.
	Destinations func(ctx context.Context, namespace, pattern, method string) ([]fission.Destination, error)
	// Pods is the client that probes the guards.
	Pods  *http.Client
	Clock clock.PassiveClock

	mu     sync.Mutex
	latest Snapshot
}

// Snapshot holds the routers' counters at one moment. Many namespaces can be read from one.
type Snapshot struct {
	observer *Observer
	at       time.Time
	// calls holds each router's count by namespace. It is nil if the routers could not be read.
	calls    map[string]map[string]int64
	routers  []traffic.Counters
	inFlight map[traffic.Call]bool
}

// Snapshot reads the routers, unless that was done less than maxAge ago. Pass zero before a deletion.
func (o *Observer) Snapshot(ctx context.Context, maxAge time.Duration) Snapshot {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := o.Clock.Now()
	if age := now.Sub(o.latest.at); age >= 0 && age < maxAge { // A clock can be set back.
		return o.latest
	}
	o.latest = Snapshot{observer: o, at: now, inFlight: map[traffic.Call]bool{}}
	routers, err := o.Counters(ctx)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot read the routers' counters, so no namespace counts as idle")
		return o.latest
	}
	o.latest.routers, o.latest.calls = routers, map[string]map[string]int64{}
	for _, router := range routers {
		byNamespace := map[string]int64{}
		for function, calls := range router.Calls {
			byNamespace[function.Namespace] += calls
		}
		o.latest.calls[router.Router] = byNamespace
		for _, call := range router.InFlight {
			o.latest.inFlight[call] = true
		}
	}
	return o.latest
}

// CallsTo returns a digest that changes with each call to a Function, or "" if the routers could not be read.
func (s Snapshot) CallsTo(function types.NamespacedName) string {
	if s.calls == nil {
		return ""
	}
	calls := map[string]int64{}
	for _, router := range s.routers {
		calls[router.Router] = router.Calls[function]
	}
	return kube.Digest(digestLength, calls)
}

// Read returns a namespace's activity. The digest covers the identity of each router's
// process. A restart loses a router's last counts, so it counts as activity.
//
// With inFlight, Read also looks for calls in flight. That costs a request to each
// pod, and is needed only before the namespace counts as idle.
func (s Snapshot) Read(ctx context.Context, namespace string, inFlight bool) expiry.Reading {
	if s.calls == nil {
		return expiry.Reading{Note: "the counters of Fission's routers cannot be read"}
	}
	calls := map[string]int64{}
	for router, byNamespace := range s.calls {
		calls[router] = byNamespace[namespace]
	}

	var apps v1alpha1.FunctionAppList
	if err := s.observer.Live.List(ctx, &apps, client.InNamespace(namespace)); err != nil {
		return unreadable(ctx, namespace, "apps", err)
	}
	objects := map[types.UID]string{}
	for _, app := range apps.Items {
		objects[app.UID] = fmt.Sprint(app.Generation, "/", app.Status.SourceDigest)
	}

	var pods corev1.PodList
	if err := s.observer.Live.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: nonFissionPods}); err != nil {
		return unreadable(ctx, namespace, "pods", err)
	}
	for _, pod := range pods.Items {
		if !kube.PodEnded(&pod) {
			return expiry.Reading{Note: "pod " + pod.Name + " has not finished"}
		}
		objects[pod.UID] = "" // A job that came and went between two readings leaves its pod.
	}

	reading := expiry.Reading{Digest: kube.Digest(digestLength, calls, objects)}
	if inFlight {
		reading = s.askRouters(ctx, namespace, reading)
	}
	if inFlight && reading.Digest != "" {
		reading = s.observer.askPods(ctx, namespace, apps.Items, reading)
	}
	return reading
}

func unreadable(ctx context.Context, namespace, what string, err error) expiry.Reading {
	log.FromContext(ctx).Error(err, "Cannot read a namespace's "+what+", so it counts as active", "namespace", namespace)
	return expiry.Reading{Note: "its " + what + " cannot be read"}
}

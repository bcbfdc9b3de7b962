// Package activity reads whether a namespace is in use: calls, finished or in flight, changed apps and other pods.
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
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/traffic"
	"functionapp.dev/operator/internal/podphase"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

const digestLength = 16

// notFissions leaves out function pods, warm pools and builders, which run whether or not anyone calls.
var notFissions, _ = labels.Parse("!executorType,owner!=buildermgr")

// +kubebuilder:rbac:groups="",resources=pods,verbs=list
// +kubebuilder:rbac:groups=functionapp.dev,resources=functionapps,verbs=list

// Observer takes readings. It is safe for concurrent use.
type Observer struct {
	// Live reads from the API server.
	Live client.Reader
	// Counters reads every router, or fails.
	Counters func(context.Context) ([]traffic.Counters, error)
	// Destinations is that of fission.Cluster.
	Destinations func(ctx context.Context, namespace, pattern, method string) ([]fission.Destination, error)
	// Pods reaches the guards.
	Pods  *http.Client
	Clock clock.PassiveClock

	mu     sync.Mutex
	latest Survey
}

// Survey is one look at the routers, which serves for many namespaces.
type Survey struct {
	observer *Observer
	at       time.Time
	// calls holds each router's count by namespace. It is nil if the routers could not be read.
	calls    map[string]map[string]int64
	routers  []traffic.Counters
	inFlight map[traffic.Call]bool
}

// Survey reads the routers, unless that was done less than maxAge ago. Pass zero before a deletion.
func (o *Observer) Survey(ctx context.Context, maxAge time.Duration) Survey {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := o.Clock.Now()
	if age := now.Sub(o.latest.at); age >= 0 && age < maxAge { // A clock can be set back.
		return o.latest
	}
	o.latest = Survey{observer: o, at: now, inFlight: map[traffic.Call]bool{}}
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

// CallsTo returns what changes with each call to a Function, or nothing if the routers could not be read.
func (s Survey) CallsTo(function types.NamespacedName) string {
	if s.calls == nil {
		return ""
	}
	calls := map[string]int64{}
	for _, router := range s.routers {
		calls[router.Router] = router.Calls[function]
	}
	return digest.Of(digestLength, calls)
}

// Read looks at one namespace. The digest names each router's process, so a
// router that restarts, and takes its last counts with it, reads as activity.
// With closely, it also looks for calls in flight. That costs a request to each pod, and is needed only before the namespace counts as idle.
func (s Survey) Read(ctx context.Context, namespace string, closely bool) expiry.Reading {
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
	if err := s.observer.Live.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: notFissions}); err != nil {
		return unreadable(ctx, namespace, "pods", err)
	}
	for _, pod := range pods.Items {
		if !podphase.Ended(&pod) {
			return expiry.Reading{Note: "pod " + pod.Name + " has not finished"}
		}
		objects[pod.UID] = "" // A job that came and went between two readings leaves its pod.
	}

	reading := expiry.Reading{Digest: digest.Of(digestLength, calls, objects)}
	if closely {
		reading = s.askRouters(ctx, namespace, reading)
	}
	if closely && reading.Digest != "" {
		reading = s.observer.askPods(ctx, namespace, apps.Items, reading)
	}
	return reading
}

func unreadable(ctx context.Context, namespace, what string, err error) expiry.Reading {
	log.FromContext(ctx).Error(err, "Cannot read a namespace's "+what+", so it counts as active", "namespace", namespace)
	return expiry.Reading{Note: "its " + what + " cannot be read"}
}

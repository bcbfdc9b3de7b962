package app

import (
	"context"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
)

// slowRouters is how long routers may take before status names them. They usually need some tens of milliseconds.
const slowRouters = 2 * time.Second

// routerMemory is what earlier observations have learned from the routers.
type routerMemory struct {
	// announced holds the Functions that every router is known to have.
	announced sets.Set[types.UID]
	// The routers have been asked for marker since askedSince, in real time.
	marker     types.UID
	askedSince time.Time
}

// observeRouters finds whether every router has the routing of the app's status, and adds what it learns to memory.
func observeRouters(ctx context.Context, cluster *fission.Cluster, pods *http.Client, set *children.Set, terminating bool, memory *routerMemory) (routers rollout.Routers, _ error) {
	routers.EventTriggersLag = slices.ContainsFunc(set.EventTriggers, func(t client.Object) bool { return !fission.GenerationObserved(t) })
	memory.announced = announcedFunctions(set, memory.announced)
	handshake := newHandshake(set, memory.announced, terminating)
	step, desired := nextMarker(set, handshake)

	if desired != nil {
		marker := set.Triggers[desired.Name]
		if marker == nil {
			return routers, nil // Apply creates it.
		}
		routerPods, err := cluster.Routers(ctx)
		if err != nil {
			return routers, err
		}
		if lagging := cluster.LaggingRouters(ctx, pods, routerPods, marker); lagging != "" {
			if memory.marker != marker.UID {
				memory.marker, memory.askedSince = marker.UID, time.Now()
			}
			if routers.Waited = time.Since(memory.askedSince); routers.Waited >= slowRouters {
				routers.Lagging = lagging
			}
			return routers, nil
		}
	}
	switch step {
	case rollout.AnnounceFunction:
		memory.announced.Insert(set.Instance(fission.FunctionsOf(desired)[0]).Function.UID)
	case rollout.ConfirmTriggers, rollout.Agreed:
		routers.Confirmed = handshake.TriggerState
	}
	return routers, nil
}

// announcedFunctions adds the Functions that already get calls to those that were announced, and leaves out those that are gone.
func announcedFunctions(set *children.Set, announced sets.Set[types.UID]) sets.Set[types.UID] {
	routed, current := sets.New[string](), sets.New[types.UID]()
	for _, trigger := range set.Triggers {
		if !fission.IsMarker(trigger) {
			routed.Insert(fission.FunctionsOf(trigger)...)
		}
	}
	for name, objects := range set.Instances {
		if function := objects.Function; function != nil && (announced.Has(function.UID) || routed.Has(name)) {
			current.Insert(function.UID)
		}
	}
	return current
}

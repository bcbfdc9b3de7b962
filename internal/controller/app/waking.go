package functionapp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups=fission.io,resources=functions/status,verbs=update
// +kubebuilder:rbac:groups=apps,resources=deployments/scale,verbs=patch

const (
	// specializePatience covers the fetching of a large package.
	specializePatience = 2 * time.Minute
	// specializePause lets the cache show a new pod, or a fault pass, before the next is asked for.
	specializePause      = time.Second
	maxFailedSpecializes = 3
)

// specialization is how a request to Fission's executor for a pod ended.
type specialization struct {
	// failures counts those in a row, and err is the latest.
	failures int
	err      error
}

func specializationKey(instance v1alpha1.Instance) string { return "specialize/" + instance.Name }

// wake gives an instance that Fission lets sleep the pods that a rollout needs it to have.
func (b assembly) wake(ctx context.Context) error {
	switch {
	case b.objects.function == nil || b.objects.function.DeletionTimestamp != nil || !b.instance.Sleeps():
		return nil
	case b.instance.Pooled():
		return b.takePod(ctx)
	}
	// The Function's own minimum must stay 0: Fission cannot lower it to that again.
	deployment := b.objects.deployment
	if deployment == nil || *deployment.Spec.Replicas >= b.instance.Replicas {
		return nil
	}
	scale := client.RawPatch(client.Merge.Type(), fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, b.instance.Replicas))
	return b.write(ctx, "scaling", deployment, func() error {
		return b.client.SubResource("scale").Patch(ctx, deployment, scale, client.WithSubResourceBody(&autoscalingv1.Scale{}))
	})
}

func (b assembly) takePod(ctx context.Context) error {
	function, has := b.objects.function, 0
	for i := range b.objects.pods {
		// A pod whose request was cut off never gets its code.
		if !fission.Specializing(&b.objects.pods[i]) {
			has++
		}
	}
	if fission.Settle(function) {
		if err := b.updateStatus(ctx, function); err != nil {
			return err
		}
	}
	key := specializationKey(b.instance)
	last, started := outcomeOf[specialization](b.memory.jobs, key)
	if has >= int(min(b.instance.Replicas, b.instance.MaxPods)) || started && last == nil || b.storageSilent(b.instance) ||
		!b.pools[fission.PoolName(b.instance.Makeup)].HasReadyPod() {
		return nil
	}
	b.memory.jobs.drop(key)
	cluster, caller, function := b.Fission, b.Pods, function.DeepCopy()
	_, err := inBackground(ctx, b.pass, key, nil, func(ctx context.Context) (*specialization, error) {
		asking, cancel := context.WithTimeout(ctx, specializePatience)
		defer cancel()
		outcome := &specialization{err: cluster.Specialize(asking, caller, function, has > 0)}
		if outcome.err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Info("Fission's executor gave no pod", "function", function.Name, "error", outcome.err.Error())
			outcome.failures = ptr.Deref(last, specialization{}).failures + 1
		}
		sleep(ctx, specializePause)
		return outcome, nil
	})
	return err
}

// observePool adds what keeps a pooled instance from getting a pod.
func (p *pass) observePool(instance v1alpha1.Instance, facts *rollout.Instance) {
	pool := p.pools[fission.PoolName(instance.Makeup)]
	facts.PoolFilling, facts.PoolHoldsCalls = pool.Filling(), instance.Served && pool.MayHoldCalls(p.Clock.Now())
	request, _ := outcomeOf[specialization](p.memory.jobs, specializationKey(instance))
	refused := instance.State == v1alpha1.InstanceStarting && request != nil && request.err != nil
	if refused {
		facts.Failure = cmp.Or(fission.FetchFailure(request.err.Error()), facts.Failure)
	}
	if facts.Failure != nil || facts.Pods >= max(instance.Replicas, 1) || !rollout.Live(instance) {
		return
	}
	facts.Failure = cmp.Or(failureOf(p.memory.jobs, specializationKey(instance)), pool.Obstacle())
	if refused && request.failures >= maxFailedSpecializes {
		facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonPodRefused, "Fission's executor gave no pod from the pool: %v", request.err)
	}
}

package functionapp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/rollout"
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

// specialization is a request to Fission's executor for a pod. It runs beside the passes.
type specialization struct {
	// failures counts those in a row, this one too once done is closed. err is the latest.
	failures int
	err      error
	done     chan struct{}
	cancel   context.CancelFunc
}

func (s *specialization) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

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
	function, has := b.objects.function, len(b.objects.pods)
	if fission.Settle(function) {
		if err := b.updateStatus(ctx, function); err != nil {
			return err
		}
	}
	last := b.memory.specializations[b.instance.Name]
	if has >= int(min(b.instance.Replicas, b.instance.MaxPods)) || last != nil && !last.finished() ||
		!b.pools[fission.PoolName(b.instance.Makeup)].hasReadyPod() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, specializePatience)
	request := &specialization{done: make(chan struct{}), cancel: cancel}
	b.memory.specializations[b.instance.Name] = request
	function = function.DeepCopy()
	go func() {
		defer cancel()
		if request.err = b.Fission.Specialize(ctx, b.Pods, function, has > 0); request.err != nil && !errors.Is(request.err, context.Canceled) {
			ctrl.LoggerFrom(ctx).Info("Fission's executor gave no pod", "function", function.Name, "error", request.err.Error())
			if request.failures = 1; last != nil {
				request.failures += last.failures
			}
		}
		time.AfterFunc(specializePause, func() {
			close(request.done)
			b.waker.wake(b.key)
		})
	}()
	return nil
}

// dropSpecializations ends the requests of instances that no longer need a pod.
func (p *pass) dropSpecializations() {
	for name, request := range p.memory.specializations {
		if !slices.ContainsFunc(p.app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Name == name && rollout.Live(i) }) {
			request.cancel()
			delete(p.memory.specializations, name)
		}
	}
}

// observePool adds what keeps a pooled instance from getting a pod.
func (p *pass) observePool(instance v1alpha1.Instance, facts *rollout.Instance) {
	pool := p.pools[fission.PoolName(instance.Makeup)]
	facts.PoolFilling = pool.filling()
	if facts.Failure != nil || facts.Pods >= max(instance.Replicas, 1) || !rollout.Live(instance) {
		return
	}
	facts.Failure = pool.obstacle()
	request := p.memory.specializations[instance.Name]
	if instance.State == v1alpha1.InstanceStarting && request != nil && request.finished() && request.failures >= maxFailedSpecializes {
		facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonPodRefused, "Fission's executor gave no pod from the pool: %v", request.err)
	}
}

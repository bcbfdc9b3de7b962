package logs

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/fission"
)

// Lister lists the pods to follow. It is called again after an error, unless that is Final or denies access.
type Lister func(context.Context) ([]corev1.Pod, error)

type final struct{ error }

// Final marks an error that ends Follow.
func Final(err error) error { return final{err} }

// cursor is how far a pod's log has been printed.
type cursor struct {
	open atomic.Bool
	// Only the goroutine that set open may use the other fields.
	last time.Time
	// finished is the restart count of the last container whose end was read, or -1.
	finished int32
}

// Follow prints lines as they come, until ctx ends. It looks for new pods and ended streams once a second.
func (p *Printer) Follow(ctx context.Context, list Lister, options corev1.PodLogOptions) error {
	var streams sync.WaitGroup
	defer streams.Wait()
	following, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cursors := map[types.UID]*cursor{}
	for options.Follow = true; ; options = (corev1.PodLogOptions{Follow: true}) { // A pod that comes later is shown whole.
		pods, err := list(following)
		if _, isFinal := errors.AsType[final](err); isFinal || accessDenied(err) {
			return err
		} else if err == nil {
			maps.DeleteFunc(cursors, func(uid types.UID, _ *cursor) bool {
				return !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.UID == uid })
			})
		}
		for _, pod := range pods {
			if cursors[pod.UID] == nil {
				cursors[pod.UID] = &cursor{finished: -1}
			}
			if c, options := cursors[pod.UID], options; c.open.CompareAndSwap(false, true) {
				streams.Go(func() {
					defer c.open.Store(false)
					if err := p.stream(following, &pod, options, c); err != nil {
						stop(err)
					}
				})
			}
		}
		select {
		case <-following.Done():
			if ctx.Err() != nil {
				return nil
			}
			return context.Cause(following)
		case <-time.After(time.Second):
		}
	}
}

// stream prints a pod's log from its cursor on. It returns only errors that a retry would not fix.
func (p *Printer) stream(ctx context.Context, pod *corev1.Pod, options corev1.PodLogOptions, c *cursor) error {
	runtime := fission.RuntimeStatus(pod)
	if !hasStarted(runtime) || runtime.State.Running == nil && runtime.RestartCount == c.finished {
		return nil
	}
	printed, opened := c.last, time.Now()
	if !printed.IsZero() {
		options.SinceTime = &metav1.Time{Time: printed} // Whole seconds, so some lines come again.
	}
	var writeErr error
	err := p.read(ctx, pod, options, func(l line) error {
		if l.at.After(printed) {
			c.last, writeErr = l.at, p.write(l)
		}
		return writeErr
	})
	if writeErr != nil || accessDenied(err) {
		return err
	}
	// The lines that the options left out must not come with the next stream.
	if c.last.IsZero() && (options.TailLines != nil || options.SinceSeconds != nil) {
		c.last = opened
	}
	if err == nil && runtime.State.Running == nil {
		c.finished = runtime.RestartCount
	}
	return nil
}

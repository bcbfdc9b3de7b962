package testkit

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

const waitTimeout = 30 * time.Second

// NewNamespace creates a namespace whose name starts with prefix, and returns the name.
func (k *Kit) NewNamespace(ctx context.Context, prefix string) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: prefix + "-"}}
	err := k.Client.Create(ctx, namespace)
	return namespace.Name, err
}

// DeleteNamespace deletes a namespace, and waits until it and its contents are gone.
func (k *Kit) DeleteNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if err := k.Client.Delete(ctx, namespace); err != nil {
		return client.IgnoreNotFound(err)
	}
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, waitTimeout, true, func(ctx context.Context) (bool, error) {
		err := k.Client.Get(ctx, client.ObjectKeyFromObject(namespace), namespace)
		return err != nil, client.IgnoreNotFound(err)
	})
	if err != nil {
		return fmt.Errorf("namespace %s did not go: %w", name, err)
	}
	return nil
}

// WaitForReady waits until the app's current generation is Ready, and updates app.
func (k *Kit) WaitForReady(ctx context.Context, app *v1alpha1.FunctionApp) error {
	return k.waitFor(ctx, app, "Ready", func(ready *metav1.Condition) bool { return ready.Status == metav1.ConditionTrue })
}

// WaitForReason is like WaitForReady, but waits for a reason of the Ready condition, such as SyntaxError.
func (k *Kit) WaitForReason(ctx context.Context, app *v1alpha1.FunctionApp, reason string) error {
	return k.waitFor(ctx, app, reason, func(ready *metav1.Condition) bool { return ready.Reason == reason })
}

func (k *Kit) waitFor(ctx context.Context, app *v1alpha1.FunctionApp, goal string, reached func(*metav1.Condition) bool) error {
	key, last := client.ObjectKeyFromObject(app), "it has no status for its generation"
	done := func(current *v1alpha1.FunctionApp) bool {
		*app = *current
		ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || ready.ObservedGeneration != app.Generation {
			return false
		}
		last = ready.Reason + ": " + ready.Message
		return reached(ready)
	}
	// The API server may close a watch at any time, so each poll gets the app and watches again.
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, waitTimeout, true, func(ctx context.Context) (bool, error) {
		current := &v1alpha1.FunctionApp{}
		if err := k.Client.Get(ctx, key, current); err != nil || done(current) {
			return true, err
		}
		watcher, err := k.Client.Watch(ctx, &v1alpha1.FunctionAppList{}, client.InNamespace(key.Namespace),
			client.MatchingFields{"metadata.name": key.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: app.ResourceVersion}})
		if err != nil {
			return false, err
		}
		defer watcher.Stop()
		for event := range watcher.ResultChan() {
			if event.Type != watch.Modified {
				break
			}
			if done(event.Object.(*v1alpha1.FunctionApp)) {
				return true, nil
			}
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("app %s did not reach %s (%s): %w", key, goal, last, err)
	}
	return nil
}

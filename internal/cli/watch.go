package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

var errDeleted = errors.New("the app was deleted")

// watchUntil calls done with the app at once, on each change and every second, until
// done returns true. It survives a restart of the API server.
func (s *session) watchUntil(ctx context.Context, app *v1alpha1.FunctionApp, done func(*v1alpha1.FunctionApp) bool) error {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for !done(app) {
		finished, err := s.watchOnce(ctx, app, ticker.C, done)
		if finished || errors.Is(err, errDeleted) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
	}
	return nil
}

// watchOnce keeps app up to date for as long as one watch lasts.
func (s *session) watchOnce(ctx context.Context, app *v1alpha1.FunctionApp, ticks <-chan time.Time, done func(*v1alpha1.FunctionApp) bool) (bool, error) {
	current := &v1alpha1.FunctionApp{}
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(app), current); apierrors.IsNotFound(err) {
		return false, errDeleted
	} else if err != nil {
		return false, err
	}
	if *app = *current; done(app) {
		return true, nil
	}
	// If this version is too old to watch from, the caller's next try reads the app again.
	watcher, err := s.client.Watch(ctx, &v1alpha1.FunctionAppList{}, client.InNamespace(app.Namespace),
		client.MatchingFields{"metadata.name": app.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: app.ResourceVersion}})
	if err != nil {
		return false, fmt.Errorf("watching the app: %w", err)
	}
	defer watcher.Stop()
	for {
		select {
		case <-ctx.Done():
			return false, nil
		case <-ticks:
		case event := <-watcher.ResultChan():
			latest, isApp := event.Object.(*v1alpha1.FunctionApp)
			switch {
			case !isApp:
				return false, nil
			case event.Type == watch.Deleted:
				return false, errDeleted
			}
			*app = *latest
		}
		if done(app) {
			return true, nil
		}
	}
}

// withTimeout bounds a wait, unless limit is 0.
func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

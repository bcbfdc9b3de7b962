package source

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// gitSecretIndex finds apps by the Secret that their code.git names.
const gitSecretIndex = "gitSecret"

// setupFollowing starts the controller that tells the pollers which apps follow their repositories.
func (r *Reconciler) setupFollowing(ctx context.Context, manager ctrl.Manager) error {
	err := manager.GetFieldIndexer().IndexField(ctx, &v1alpha1.FunctionApp{}, gitSecretIndex, func(app client.Object) []string {
		if code := app.(*v1alpha1.FunctionApp).Spec.Code.Git; code != nil && code.SecretRef != nil {
			return []string{string(code.SecretRef.Name)}
		}
		return nil
	})
	changed := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return errors.Join(err, ctrl.NewControllerManagedBy(manager).Named("git").
		For(&v1alpha1.FunctionApp{}, builder.WithPredicates(changed)).
		WatchesMetadata(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(r.appsWithSecret)).
		WithOptions(controller.Options{MaxConcurrentReconciles: downloadsAtOnce}).
		Complete(reconcile.Func(r.follow)))
}

func (r *Reconciler) appsWithSecret(ctx context.Context, secret client.Object) (requests []reconcile.Request) {
	var apps v1alpha1.FunctionAppList
	if err := r.Cache.List(ctx, &apps, client.InNamespace(secret.GetNamespace()), client.MatchingFields{gitSecretIndex: secret.GetName()},
		client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not find the apps that use a Secret")
	}
	for i := range apps.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&apps.Items[i])})
	}
	return requests
}

// follow makes an app a follower of its repository, with the credentials that its Secret has now.
func (r *Reconciler) follow(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key, app := request.NamespacedName, &v1alpha1.FunctionApp{}
	if err := r.Cache.Get(ctx, key, app); err != nil || app.DeletionTimestamp != nil || v1alpha1.Released(app) || app.Spec.Code.Git == nil {
		r.repositories.remove(key)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	remote, err := r.remoteOf(ctx, app.Namespace, app.Spec.Code.Git.URL, app.Spec.Code.Git.SecretRef)
	failure, err := statuserr.Catch(err)
	switch {
	case err != nil:
		return ctrl.Result{}, err
	case failure != nil:
		r.repositories.addUnreadable(app, failure)
		r.WakeApp(key)
	default:
		if created := r.repositories.add(app, remote); created != nil {
			go r.pollUntilUnused(ctx, created)
		}
	}
	return ctrl.Result{}, nil
}

// Head returns the last commit that was read for an app's code.git, and what is wrong with it or with the repository. It never waits.
func (r *Reconciler) Head(app *v1alpha1.FunctionApp) rollout.Source {
	var head rollout.Source
	if read := r.repositories.headOf(app); read != nil {
		head = rollout.Source{Commit: read.commit, Failure: read.refusal, Unavailable: read.unavailable}
	} else if c := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionSourceUnavailable); c != nil && c.ObservedGeneration == app.Generation {
		head.Unavailable = &v1alpha1.Failure{Reason: c.Reason, Message: c.Message} // It stands until the first poll.
	}
	// So an app goes on with its commit if the operator restarts while the server is down.
	if head.Commit == nil {
		head.Commit = source.LastCommit(app)
	}
	return head
}

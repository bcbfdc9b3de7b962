package app

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
)

const (
	// readsIndex finds apps and revisions by the <kind>/<name> of a Secret, ConfigMap or claim that they read.
	readsIndex = "reads"
	// needIndex finds apps by what they wait for from others, or can give them. These are its keys.
	needIndex     = "need"
	needsQuota    = "quota"
	hasSpareQuota = "warm"
	needsExecutor = "executor"
	needsNode     = "node"
	needsRoute    = "route/"
	needsPool     = "pool/"
)

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	ofApps := func(name string, keys func(*v1alpha1.FunctionApp) []string) error {
		return indexer.IndexField(ctx, &v1alpha1.FunctionApp{}, name, func(o client.Object) []string { return keys(o.(*v1alpha1.FunctionApp)) })
	}
	return errors.Join(ofApps(fission.PoolIndex, poolsUsed), ofApps(needIndex, needsOf), ofApps(readsIndex, readsOfApp),
		indexer.IndexField(ctx, &v1alpha1.FunctionRevision{}, readsIndex, func(o client.Object) []string {
			return readsOf(o.(*v1alpha1.FunctionRevision).Spec.Settings)
		}))
}

// listApps returns the apps under one key of an index. An empty namespace or index matches all.
func listApps(ctx context.Context, cache client.Reader, namespace, index, key string) ([]reconcile.Request, error) {
	options := []client.ListOption{client.InNamespace(namespace), client.UnsafeDisableDeepCopy}
	if index != "" {
		options = append(options, client.MatchingFields{index: key})
	}
	var apps v1alpha1.FunctionAppList
	err := cache.List(ctx, &apps, options...)
	requests := make([]reconcile.Request, len(apps.Items))
	for i := range apps.Items {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&apps.Items[i])
	}
	return requests, err
}

func poolsUsed(app *v1alpha1.FunctionApp) []string {
	return children.PoolsOf(app, func(i v1alpha1.Instance) bool { return i.State != v1alpha1.InstanceRemoving })
}

func readsOfApp(app *v1alpha1.FunctionApp) []string {
	keys, code := readsOf(app.Spec.Settings), app.Spec.Code
	if code.ConfigMapRef != nil {
		keys = append(keys, "ConfigMap/"+string(code.ConfigMapRef.Name))
	}
	if code.Archive != nil && code.Archive.SecretRef != nil {
		keys = append(keys, "Secret/"+string(code.Archive.SecretRef.Name))
	}
	return keys
}

func readsOf(settings v1alpha1.Settings) (keys []string) {
	for _, ref := range source.AllReferences(settings) {
		keys = append(keys, ref.Kind()+"/"+ref.Name)
	}
	for _, claim := range source.Claims(settings.Pod) {
		keys = append(keys, "PersistentVolumeClaim/"+claim.Name)
	}
	return keys
}

func needsOf(app *v1alpha1.FunctionApp) (needs []string) {
	if lacksQuota(app) {
		needs = append(needs, needsQuota)
	}
	if hasWarmInstance(app) {
		needs = append(needs, hasSpareQuota)
	}
	if hasReason(app, v1alpha1.ReasonUnschedulable) {
		needs = append(needs, needsNode)
	}
	if hasReason(app, v1alpha1.ReasonExecutorUnavailable) {
		needs = append(needs, needsExecutor)
	}
	// An app that only serves, and takes a pod when it is called, does not wait for its pool.
	ready := meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionReady)
	for _, pool := range children.PoolsOf(app, func(i v1alpha1.Instance) bool { return !ready || i.State != v1alpha1.InstanceServing || i.Replicas > 0 }) {
		needs = append(needs, needsPool+pool)
	}
	if hasReason(app, v1alpha1.ReasonRouteConflict, v1alpha1.ReasonRouteNotAllowed) {
		needs = append(needs, needsRoute+route.AnyRoot)
		for _, wanted := range route.Wanted(app) {
			needs = append(needs, needsRoute+route.Root(wanted.Path))
		}
	}
	return needs
}

func hasWarmInstance(app *v1alpha1.FunctionApp) bool {
	return slices.ContainsFunc(app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Warm })
}

func lacksQuota(app *v1alpha1.FunctionApp) bool {
	return hasReason(app, v1alpha1.ReasonQuotaExceeded, v1alpha1.ReasonAwaitingQuota)
}

// hasReason reports whether the Ready or the UpToDate condition has one of the reasons.
func hasReason(app *v1alpha1.FunctionApp, reasons ...string) bool {
	return slices.ContainsFunc(app.Status.Conditions, func(c metav1.Condition) bool {
		return (c.Type == v1alpha1.ConditionReady || c.Type == v1alpha1.ConditionUpToDate) && slices.Contains(reasons, c.Reason)
	})
}

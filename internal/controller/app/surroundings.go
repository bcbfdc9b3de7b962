package functionapp

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/route"
)

// surroundings is what an app's namespace says about it.
type surroundings struct {
	namespaceUID types.UID
	terminating  bool
	// grant is nil, and defaults are empty, outside tenants.
	grant    *route.Grant
	defaults v1alpha1.TenantDefaults
}

func (p *pass) readSurroundings(ctx context.Context) error {
	var namespace corev1.Namespace
	if err := p.cache.Get(ctx, client.ObjectKey{Name: p.app.Namespace}, &namespace); client.IgnoreNotFound(err) != nil {
		return err
	} else if err != nil && p.app.DeletionTimestamp == nil {
		return errStale
	}
	p.namespaceUID = namespace.UID
	p.terminating = namespace.Name == "" || namespace.DeletionTimestamp != nil
	if namespace.Labels[v1alpha1.TenantLabel] != p.app.Namespace {
		return nil
	}
	var tenant v1alpha1.FunctionTenant
	if err := p.cache.Get(ctx, client.ObjectKey{Name: p.app.Namespace}, &tenant); err != nil {
		return client.IgnoreNotFound(err)
	}
	p.grant = route.GrantOf(&tenant)
	p.defaults = ptr.Deref(tenant.Spec.Defaults, v1alpha1.TenantDefaults{})
	return nil
}

func (p *pass) scale() quota.Scale { return quota.Scaling(p.app.Spec.Scaling, p.defaults.Scaling) }

func (p *pass) budget(ctx context.Context) (quota.Budget, error) {
	here := client.InNamespace(p.app.Namespace)
	var (
		quotas corev1.ResourceQuotaList
		ranges corev1.LimitRangeList
		pods   corev1.PodList
	)
	if err := errors.Join(p.cache.List(ctx, &quotas, here), p.cache.List(ctx, &ranges, here)); err != nil || len(quotas.Items) == 0 {
		return quota.NewBudget(nil, ranges.Items, nil), err
	}
	builders, err := p.builderPods(ctx)
	err = errors.Join(err, p.cache.List(ctx, &pods, here, client.UnsafeDisableDeepCopy))
	return quota.NewBudget(quotas.Items, ranges.Items, slices.Concat(pods.Items, builders)), err
}

// quotaPressure reports whether a warm instance of this app keeps some app from starting.
func (p *pass) quotaPressure(ctx context.Context) (bool, error) {
	if !hasWarmInstance(p.app) {
		return false, nil
	}
	waiting, err := p.appsWhere(ctx, p.app.Namespace, needIndex, needsRoom)
	return len(waiting) > 0, err
}

func hasWarmInstance(app *v1alpha1.FunctionApp) bool {
	return slices.ContainsFunc(app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Warm })
}

func lacksRoom(app *v1alpha1.FunctionApp) bool {
	return hasReason(app, v1alpha1.ReasonQuotaExceeded) || hasReason(app, v1alpha1.ReasonAwaitingQuota)
}

func hasReason(app *v1alpha1.FunctionApp, reason string) bool {
	return slices.ContainsFunc([]string{v1alpha1.ConditionReady, v1alpha1.ConditionUpToDate}, func(kind string) bool {
		condition := meta.FindStatusCondition(app.Status.Conditions, kind)
		return condition != nil && condition.Reason == reason
	})
}

package webhook

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/source"
)

// readTimeout bounds the reads that warnings need. If one fails, only its warning is lost.
const readTimeout = time.Second

// reviewConfigMap only warns, since the same apply may create or fix the ConfigMap next.
func (v *validator) reviewConfigMap(ctx context.Context, app *v1alpha1.FunctionApp) []string {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	key, configMap := client.ObjectKey{Namespace: app.Namespace, Name: string(app.Spec.Code.ConfigMapRef.Name)}, &corev1.ConfigMap{}
	if err := v.live.Get(ctx, key, configMap); apierrors.IsNotFound(err) {
		configMap = nil
	} else if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot read the code")
		return nil
	}
	review := source.ReviewApp(app, configMap)
	if review.Failure == nil {
		return review.Warnings
	}
	warning := source.Explain(review.Failure)
	if !review.Failure.Blocked() {
		warning = fmt.Sprintf("the code now in ConfigMap %q will be rejected: %s", key.Name, warning)
	}
	return append([]string{warning}, review.Warnings...)
}

// blockerWarnings warns of what will block a valid app's rollout: missing references and a lack of quota.
func (v *validator) blockerWarnings(ctx context.Context, app *v1alpha1.FunctionApp) []string {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	failures, err := v.missingReferences(ctx, app)
	shortage, quotaErr := v.checkQuota(ctx, app)
	for _, failure := range []*v1alpha1.Failure{v.checkClaims(ctx, app, v1alpha1.ReasonReferenceNotFound), shortage} {
		if failure != nil {
			failures = append(failures, failure)
		}
	}
	if err := errors.Join(err, quotaErr); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot read all that warnings need")
	}
	warnings := make([]string, len(failures))
	for i, failure := range failures {
		warnings[i] = source.Explain(failure)
	}
	return warnings
}

func (v *validator) missingReferences(ctx context.Context, app *v1alpha1.FunctionApp) ([]*v1alpha1.Failure, error) {
	var missing []*v1alpha1.Failure
	for _, ref := range source.AllReferences(app.Spec.Settings) {
		if ref.Optional {
			continue
		}
		object := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: ref.Kind()}}
		if err := v.live.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: ref.Name}, object); apierrors.IsNotFound(err) {
			missing = append(missing, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
				"%s %q does not exist in namespace %s; the rollout will wait for it", ref.Kind(), ref.Name, app.Namespace))
		} else if err != nil {
			return missing, err
		}
	}
	return missing, nil
}

// checkClaims returns the first failure of an app's claims that has this reason. The controller judges a claim that cannot be read.
func (v *validator) checkClaims(ctx context.Context, app *v1alpha1.FunctionApp, reason string) *v1alpha1.Failure {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	for _, claim := range source.Claims(app.Spec.Pod) {
		var stored corev1.PersistentVolumeClaim
		err := v.live.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: claim.Name}, &stored)
		if failure := claim.Check(&stored); client.IgnoreNotFound(err) == nil && failure != nil && failure.Reason == reason {
			return failure
		}
	}
	return nil
}

// checkQuota returns a failure if the new revision's pods would not fit beside those that must stay.
func (v *validator) checkQuota(ctx context.Context, app *v1alpha1.FunctionApp) (*v1alpha1.Failure, error) {
	var (
		quotas corev1.ResourceQuotaList
		ranges corev1.LimitRangeList
		pods   corev1.PodList
		tenant v1alpha1.FunctionTenant
	)
	here := client.InNamespace(app.Namespace)
	if err := v.cached.List(ctx, &quotas, here); err != nil || len(quotas.Items) == 0 {
		return nil, err
	}
	if err := errors.Join(
		v.cached.List(ctx, &ranges, here),
		v.cached.List(ctx, &pods, here, client.HasLabels{v1alpha1.AppLabel}),
		client.IgnoreNotFound(v.cached.Get(ctx, client.ObjectKey{Name: app.Namespace}, &tenant)),
	); err != nil {
		return nil, err
	}
	defaults := ptr.Deref(tenant.Spec.Defaults, v1alpha1.TenantDefaults{})
	scale := quota.Scaling(app.Spec.Scaling, defaults.Scaling)
	budget := quota.NewBudget(quotas.Items, ranges.Items, pods.Items).Without(replaceableInstances(app)...)
	return budget.FitInstance(quota.Need{Resources: quota.Resources(app.Spec.Resources, defaults.Resources), Pods: max(scale.MinReplicas, 1), Pooled: scale.Pooled}), nil
}

// replaceableInstances returns the instances whose quota a new revision can use: all but stable's.
func replaceableInstances(app *v1alpha1.FunctionApp) (names []string) {
	stable := ptr.Deref(app.Status.Stable, v1alpha1.Release{})
	for _, instance := range app.Status.Instances {
		if instance.Name != stable.FunctionName {
			names = append(names, instance.Name)
		}
	}
	return names
}

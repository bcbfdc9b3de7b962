package webhook

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

type validator struct {
	cached client.Reader
	// live reads from the API server, since the same kubectl apply may have created an object a moment ago.
	live client.Reader
	Rules
}

func (v *validator) ValidateCreate(ctx context.Context, app *v1alpha1.FunctionApp) (admission.Warnings, error) {
	if err := checkTriggers(nil, app); err != nil {
		return nil, err
	}
	return v.validate(ctx, nil, app)
}

func (v *validator) ValidateUpdate(ctx context.Context, old, app *v1alpha1.FunctionApp) (admission.Warnings, error) {
	if err := checkTriggers(old, app); err != nil {
		return nil, err
	}
	if app.DeletionTimestamp != nil || sameCode(old, app) && equality.Semantic.DeepEqual(old.Spec.Settings, app.Spec.Settings) {
		return nil, nil
	}
	return v.validate(ctx, old, app)
}

func (v *validator) ValidateDelete(context.Context, *v1alpha1.FunctionApp) (admission.Warnings, error) {
	return nil, nil
}

// validate checks an app's images, code and settings. old is nil for a new app.
func (v *validator) validate(ctx context.Context, old, app *v1alpha1.FunctionApp) (admission.Warnings, error) {
	if _, failure := v.Images.Choose(app.Spec.Language, app.Spec.Runtime); failure != nil {
		if old != nil && old.Spec.Language == app.Spec.Language && equality.Semantic.DeepEqual(old.Spec.Runtime, app.Spec.Runtime) {
			return admission.Warnings{source.Explain(failure)}, nil
		}
		return nil, errors.New(source.Explain(failure))
	}
	if failure := source.CheckLoadTimeout(app.Spec.Settings, v.MaxLoadTimeout); failure != nil && (old == nil || old.Spec.LoadTimeout != app.Spec.LoadTimeout) {
		return nil, errors.New(source.Explain(failure))
	}
	if old == nil || !equality.Semantic.DeepEqual(old.Spec.Pod, app.Spec.Pod) {
		if failure := cmp.Or(v.Allowed.Check(app.Spec.Pod), v.checkClaims(ctx, app, v1alpha1.ReasonClaimNotShared)); failure != nil {
			return nil, errors.New(source.Explain(failure))
		}
	}
	review := source.ReviewApp(app, nil)
	var warnings admission.Warnings
	switch failure := review.Failure; {
	case failure == nil:
	case failure.Reason == v1alpha1.ReasonReferenceNotFound:
		warnings = v.reviewConfigMap(ctx, app)
	case old == nil || causedByUpdate(old, app, failure):
		return review.Warnings, errors.New(source.Explain(failure))
	default:
		warnings = admission.Warnings{source.Explain(failure)}
	}
	return append(append(warnings, review.Warnings...), v.blockerWarnings(ctx, app)...), nil
}

func sameCode(old, app *v1alpha1.FunctionApp) bool {
	return old.Spec.Language == app.Spec.Language && old.Spec.Entrypoint == app.Spec.Entrypoint && (old.Spec.Server == nil) == (app.Spec.Server == nil) &&
		equality.Semantic.DeepEqual(old.Spec.Code, app.Spec.Code)
}

// causedByUpdate reports whether the update caused a failure. An app that was stored
// broken while the webhook was down must still accept other edits.
func causedByUpdate(old, app *v1alpha1.FunctionApp, failure *v1alpha1.Failure) bool {
	if failure.Reason != v1alpha1.ReasonInvalidSettings {
		return !sameCode(old, app)
	}
	_, before := source.Snapshot(old, nil)
	return before == nil || *before != *failure
}

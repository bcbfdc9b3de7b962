package app

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// namespaceSettings is what an app's namespace and tenant say about it.
type namespaceSettings struct {
	uid         types.UID
	terminating bool
	security    fission.PodSecurity
	// securityLabelled says that the namespace names its Pod Security level.
	securityLabelled bool
	// Outside tenants, grant is nil and defaults are empty.
	grant    *route.Grant
	defaults v1alpha1.TenantDefaults
}

func readNamespace(ctx context.Context, cache client.Reader, app *v1alpha1.FunctionApp) (settings namespaceSettings, _ error) {
	var namespace corev1.Namespace
	if err := cache.Get(ctx, client.ObjectKey{Name: app.Namespace}, &namespace); client.IgnoreNotFound(err) != nil {
		return settings, err
	} else if err != nil && app.DeletionTimestamp == nil {
		return settings, statuserr.ErrStale
	}
	settings.uid, settings.terminating = namespace.UID, namespace.Name == "" || namespace.DeletionTimestamp != nil
	settings.security, settings.securityLabelled = fission.PodSecurityOf(&namespace, app.Status.RestrictedByDefault), namespace.Labels[kube.PodSecurityLabel] != ""
	if namespace.Labels[v1alpha1.TenantLabel] != app.Namespace {
		return settings, nil
	}
	var tenant v1alpha1.FunctionTenant
	if err := cache.Get(ctx, client.ObjectKey{Name: app.Namespace}, &tenant); err != nil {
		return settings, client.IgnoreNotFound(err)
	}
	settings.grant, settings.defaults = (*route.Grant)(&tenant.Spec), ptr.Deref(tenant.Spec.Defaults, v1alpha1.TenantDefaults{})
	return settings, nil
}

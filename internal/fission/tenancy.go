package fission

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// TenancyMode is the chart's tenancy.mode.
type TenancyMode string

// The modes.
const (
	TenancyStatic  TenancyMode = "static"
	TenancyDynamic TenancyMode = "dynamic"
	TenancyCluster TenancyMode = "cluster"
)

// ParseTenancyMode reads the value of FISSION_TENANCY_MODE as Fission does, so any unknown one is static.
func ParseTenancyMode(value string) TenancyMode {
	if mode := TenancyMode(value); mode == TenancyDynamic || mode == TenancyCluster {
		return mode
	}
	return TenancyStatic
}

// Tenancy is how Fission chooses its namespaces. Its zero value means that Fission is not installed.
type Tenancy struct {
	Mode TenancyMode
	// Namespaces are those that the chart lists.
	Namespaces []string
	// podsOfDefault is where the pods of namespace default run, if elsewhere.
	podsOfDefault string
}

// Tenancy reads the executor's settings.
func (c *Cluster) Tenancy(ctx context.Context) (Tenancy, error) {
	executor, err := c.ExecutorDeployment(ctx)
	if executor == nil || !c.Installed() {
		return Tenancy{}, err
	}
	return tenancyOf(executor), nil
}

// TenancyChanged reports whether a change to the executor's Deployment affects which namespaces Fission serves.
func TenancyChanged(before, after *appsv1.Deployment) bool {
	return !reflect.DeepEqual(tenancyOf(before), tenancyOf(after))
}

func tenancyOf(executor *appsv1.Deployment) Tenancy {
	tenancy := Tenancy{
		Mode:          ParseTenancyMode(EnvValue(executor, "FISSION_TENANCY_MODE")),
		Namespaces:    []string{cmp.Or(EnvValue(executor, "FISSION_DEFAULT_NAMESPACE"), "default")},
		podsOfDefault: EnvValue(executor, "FISSION_FUNCTION_NAMESPACE"),
	}
	tenancy.Namespaces = append(tenancy.Namespaces, strings.Fields(strings.ReplaceAll(EnvValue(executor, "FISSION_RESOURCE_NAMESPACES"), ",", " "))...)
	return tenancy
}

// CheckNamespaceServed returns a failure if Fission would not run a function in a namespace.
func (c *Cluster) CheckNamespaceServed(ctx context.Context, namespace string) (*v1alpha1.Failure, error) {
	if !c.Installed() {
		return v1alpha1.Failuref(v1alpha1.ReasonFissionNotInstalled, "Fission's CRDs are missing; install Fission v1.27 or later"), nil
	}
	tenancy, err := c.Tenancy(ctx)
	switch {
	case err != nil:
		return nil, err
	case tenancy.Mode == "":
		return v1alpha1.Failuref(v1alpha1.ReasonFissionNotInstalled,
			"namespace %s has no Fission executor; install Fission's chart there, or set the operator's --fission-namespace", c.namespace), nil
	case namespace == "default" && tenancy.podsOfDefault != "" && tenancy.podsOfDefault != namespace:
		return podsElsewhere(namespace, tenancy.podsOfDefault), nil
	case tenancy.Mode != TenancyStatic:
		return c.onboarded(ctx, namespace, tenancy.Mode)
	case !slices.Contains(tenancy.Namespaces, namespace):
		return notServed("Fission does not serve namespace %s; add it to additionalFissionNamespaces in Fission's chart, or set tenancy.mode to cluster",
			namespace), nil
	}
	return nil, nil
}

func (c *Cluster) onboarded(ctx context.Context, namespace string, mode TenancyMode) (*v1alpha1.Failure, error) {
	var tenants fv1.FissionTenantList
	if err := c.Reader().List(ctx, &tenants, client.MatchingFields{namespaceIndex: namespace}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	for _, tenant := range tenants.Items {
		if pods := tenant.Spec.FunctionNamespace; pods != "" && pods != namespace {
			return podsElsewhere(namespace, pods), nil
		}
		if meta.IsStatusConditionTrue(tenant.Status.Conditions, fv1.FissionTenantConditionReady) && tenant.DeletionTimestamp == nil {
			return nil, nil
		}
	}
	switch {
	case len(tenants.Items) > 0:
		return notServed("Fission has not finished onboarding namespace %s; see kubectl describe fissiontenant %s", namespace, tenants.Items[0].Name), nil
	case mode == TenancyDynamic:
		return notServed("Fission does not serve namespace %[1]s; run kubectl label namespace %[1]s fission.io/enabled=true", namespace), nil
	}
	return notServed("Fission has not onboarded namespace %s; it leaves out system namespaces and those labelled fission.io/enabled=false", namespace), nil
}

func podsElsewhere(namespace, pods string) *v1alpha1.Failure {
	return notServed("Fission runs the pods of namespace %s in %s, which FunctionApps do not support; use another namespace, or unset functionNamespace",
		namespace, pods)
}

func notServed(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonNamespaceNotServed, format, args...)
}

package fission

import (
	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
)

// OwnerReferences returns the owner references of an object that an app owns.
func OwnerReferences(app *v1alpha1.FunctionApp, namespace types.UID, child metav1.Object) []metav1.OwnerReference {
	owners := ChildMeta(app, child.GetName()).OwnerReferences
	if child.GetLabels()[v1alpha1.InstanceLabel] == "" {
		return owners
	}
	// Under foreground deletion, Kubernetes deletes at once whatever has no other
	// owner than the app. A second owner leaves the order to the app's finalizer.
	return append(owners, metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: app.Namespace, UID: namespace})
}

// OrphansOfFunctions selects what Fission made for an app's Functions, except for those that exist.
func OrphansOfFunctions(app string, existing []fv1.Function) labels.Selector {
	uids := make([]string, len(existing))
	for i := range existing {
		uids[i] = string(existing[i].UID)
	}
	return labels.SelectorFromSet(labels.Set{v1alpha1.AppLabel: app}).Add(
		require(v1alpha1.InstanceLabel, selection.Exists), require(fv1.FUNCTION_UID, selection.Exists), noneOf(fv1.FUNCTION_UID, uids))
}

// OrphansOfEnvironments selects the empty pools that Fission made for an app's own Environments, except for those that exist.
func OrphansOfEnvironments(app string, existing []fv1.Environment) labels.Selector {
	return labels.SelectorFromSet(labels.Set{v1alpha1.AppLabel: app}).Add(
		require(v1alpha1.InstanceLabel, selection.Exists), require(fv1.FUNCTION_UID, selection.DoesNotExist)).Add(madeForNoneOf(existing)...)
}

// OrphansOfPools selects what Fission made for pools, except for those that exist.
func OrphansOfPools(existing []fv1.Environment) labels.Selector {
	return labels.NewSelector().Add(require(v1alpha1.PoolLabel, selection.Exists)).Add(madeForNoneOf(existing)...)
}

func madeForNoneOf(environments []fv1.Environment) labels.Requirements {
	uids := make([]string, len(environments))
	for i := range environments {
		uids[i] = string(environments[i].UID)
	}
	return labels.Requirements{require(fv1.ENVIRONMENT_UID, selection.Exists), noneOf(fv1.ENVIRONMENT_UID, uids)}
}

// noneOf adds a value that is no UID, since a selector's set may not be empty.
func noneOf(key string, values []string) labels.Requirement {
	return require(key, selection.NotIn, append(values, "none")...)
}

func require(key string, operator selection.Operator, values ...string) labels.Requirement {
	requirement, err := labels.NewRequirement(key, operator, values)
	if err != nil {
		panic(err) // The keys are constants, and the values are UIDs.
	}
	return *requirement
}

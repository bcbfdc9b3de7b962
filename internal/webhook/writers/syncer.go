// Package writers maintains the admission policy that says who may write revisions, tenants and cleanup policies.
// Installs by OLM need that policy, but OLM cannot install one, so the operator applies it itself.
package writers

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Under OwnerReferencesPermissionEnforcement, only one who may delete an object may give it back its owner.
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,verbs=get;create;patch;update;delete,resourceNames=functionapp-writers
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get,resourceNames=functionrevisions.functionapp.dev

//go:embed policy.yaml
var manifests string

const (
	// syncInterval is how soon a lost policy is restored. Polling it by name needs no right to list, as a watch would.
	syncInterval = time.Minute
	fieldOwner   = client.FieldOwner("functionapp-operator")
	ownerName    = "functionrevisions.functionapp.dev"
)

// Syncer is the manager.Runnable that applies the policy. It runs only on the
// leader, so that two versions do not undo each other's policy.
type Syncer struct {
	// Live reads from the API server.
	Live   client.Reader
	Client client.Writer
	Clock  clock.Clock
}

// Start never fails: apps must roll out even where the operator may not write the policy.
func (s *Syncer) Start(ctx context.Context) error {
	var logged string
	for {
		next := s.Clock.NewTimer(syncInterval)
		if err := s.sync(ctx); err == nil {
			logged = ""
		} else if ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			ctrl.Log.WithName("writers").Error(err, "Cannot keep the admission policy, so RBAC alone decides who writes revisions, tenants and cleanup policies",
				"cure", "Give the operator the role of its release")
		}
		select {
		case <-ctx.Done():
			next.Stop()
			return nil
		case <-next.C():
		}
	}
}

func (s *Syncer) sync(ctx context.Context) error {
	crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
	owner := metav1.OwnerReference{APIVersion: crd.APIVersion, Kind: crd.Kind, Name: ownerName}
	if err := s.Live.Get(ctx, client.ObjectKey{Name: ownerName}, crd); err != nil || crd.DeletionTimestamp != nil {
		return client.IgnoreNotFound(err)
	}
	owner.UID = crd.UID
	for manifest := range strings.SplitSeq(manifests, "\n---") {
		wanted := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(manifest), wanted); err != nil {
			return err
		}
		wanted.SetOwnerReferences([]metav1.OwnerReference{owner})
		if err := s.createOrUpdate(ctx, wanted); err != nil {
			return fmt.Errorf("%s %s: %w", wanted.GetKind(), wanted.GetName(), err)
		}
	}
	return nil
}

func (s *Syncer) createOrUpdate(ctx context.Context, wanted *unstructured.Unstructured) error {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(wanted.GroupVersionKind())
	switch err := s.Live.Get(ctx, client.ObjectKeyFromObject(wanted), stored); {
	case apierrors.IsNotFound(err):
		// RBAC can limit an apply to one name, which it cannot do for a create.
		return s.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted), fieldOwner)
	case err != nil:
		return err
	}
	updated := stored.DeepCopy()
	updated.Object["spec"] = wanted.Object["spec"]
	updated.SetOwnerReferences(wanted.GetOwnerReferences())
	if equality.Semantic.DeepEqual(updated, stored) {
		return nil
	}
	return s.Client.Update(ctx, updated, fieldOwner)
}

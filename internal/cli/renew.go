package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
)

func newRenewCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "renew NAME...",
		Short: "Make the expiry of a tenant or a namespace count from now",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name a tenant or a namespace: %s", cmd.UseLine())
			}
			return nil
		},
		ValidArgsFunction: s.completeNames(&corev1.NamespaceList{}),
		RunE: s.connected(func(cmd *cobra.Command, names []string) error {
			var failures []error
			for _, name := range names {
				failures = append(failures, s.renew(cmd.Context(), name))
			}
			return errors.Join(failures...)
		}),
	}
}

func (s *session) renew(ctx context.Context, name string) error {
	tenant := &v1alpha1.FunctionTenant{}
	err := s.client.Get(ctx, client.ObjectKey{Name: name}, tenant)
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return s.renewNamespace(ctx, name) // A tenant honours that too.
	} else if err != nil {
		return err
	}

	switch when := tenant.Spec.Expiry; {
	case tenant.DeletionTimestamp != nil:
		return fmt.Errorf("tenant %s has been deleted, which renewal cannot undo", name)
	case when == nil:
		fmt.Fprintf(s.Out, "Tenant %s is permanent, and needs no renewal.\n", name)
		return nil
	case when.After == "" && when.IdleFor == "":
		return fmt.Errorf("tenant %s expires at a fixed time, which renewal does not move; edit its spec.expiry.at", name)
	}
	wasExpired := tenant.Status.ExpiredAt != nil
	from, err := s.annotateRenewal(ctx, tenant)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.Out, "Tenant %s is renewed: its expiry counts from %s.\n", name, expiry.Format(from))
	if wasExpired {
		fmt.Fprintln(s.ErrOut, "It had expired. What has been deleted from its namespace does not come back.")
	}
	return nil
}

func (s *session) renewNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{}
	if err := s.client.Get(ctx, client.ObjectKey{Name: name}, namespace); apierrors.IsNotFound(err) {
		return fmt.Errorf("there is no tenant or namespace %q", name)
	} else if err != nil {
		return err
	}
	if namespace.DeletionTimestamp != nil {
		return fmt.Errorf("namespace %s has been deleted, which renewal cannot undo", name)
	}
	from, err := s.annotateRenewal(ctx, namespace)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.Out, "Namespace %s is renewed: after and idleFor count from %s. A fixed expiry.at does not move.\n", name, expiry.Format(from))
	return nil
}

// annotateRenewal sets an object's renewal time to now. It keeps one that is in the
// future, since replacing it would bring the deletion nearer.
func (s *session) annotateRenewal(ctx context.Context, object client.Object) (time.Time, error) {
	now := time.Now()
	if renewed, err := expiry.Parse(object.GetAnnotations()[v1alpha1.RenewedAtAnnotation]); err == nil && renewed.After(now) {
		return renewed, nil
	}
	patch := client.MergeFrom(object.DeepCopyObject().(client.Object))
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{v1alpha1.RenewedAtAnnotation: expiry.Format(now)}))
	return now, s.client.Patch(ctx, object, patch)
}

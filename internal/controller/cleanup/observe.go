package cleanuppolicy

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/tenancy/expiry"
	"functionapp.dev/operator/internal/tenancy/teardown"
)

func (r *Reconciler) observe(ctx context.Context) (*sweep, error) {
	s := &sweep{now: r.Clock.Now(), failures: map[string]error{}}
	if err := r.readPolicies(ctx, s); err != nil {
		return nil, err
	}
	var namespaces corev1.NamespaceList
	if err := r.Client.List(ctx, &namespaces); err != nil {
		return nil, err
	}
	var tenants v1alpha1.FunctionTenantList
	if err := r.Client.List(ctx, &tenants); err != nil {
		return nil, err
	}

	rules, readAt := expiry.NewRules(s.policies, tenants.Items, s.reserved), map[types.UID]time.Time{}
	for i := range namespaces.Items {
		namespace := &namespaces.Items[i]
		verdict := rules.Judge(namespace, expiry.RecordedActivity(namespace.Annotations), s.now)
		if verdict.ReadEvery > 0 && verdict.Action != expiry.Terminating && !s.tearingDown(namespace) {
			if readAt[namespace.UID] = r.readAt[namespace.UID]; dueForReading(verdict, readAt[namespace.UID], s.now) {
				closely := verdict.InUse() || newlyExpired(verdict, readAt[namespace.UID])
				reading := r.Activity.Survey(ctx, verdict.ReadEvery/2).Read(ctx, namespace.Name, closely)
				verdict, readAt[namespace.UID] = rules.Judge(namespace, verdict.Activity.After(reading, s.now), s.now), s.now
			}
			s.wakeAt(readAt[namespace.UID].Add(verdict.ReadEvery))
		}
		if verdict.Action != expiry.Unmatched || !maps.Equal(verdict.Annotate(namespace), namespace.Annotations) {
			s.subjects = append(s.subjects, &subject{Verdict: verdict, namespace: namespace})
			s.wakeAt(verdict.NextChange())
		}
	}
	r.readAt = readAt
	slices.SortFunc(s.subjects, func(a, b *subject) int {
		return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.namespace.Name, b.namespace.Name))
	})
	return s, nil
}

// dueForReading also holds before a namespace is marked, so that one in use gets no false warning.
func dueForReading(verdict expiry.Verdict, readAt, now time.Time) bool {
	return now.Sub(readAt) >= verdict.ReadEvery || newlyExpired(verdict, readAt)
}

func newlyExpired(verdict expiry.Verdict, readAt time.Time) bool {
	return verdict.Expired() && readAt.Before(verdict.ExpiresAt)
}

// readPolicies costs a cluster without policies no request.
func (r *Reconciler) readPolicies(ctx context.Context, s *sweep) (err error) {
	var cached, live v1alpha1.NamespaceCleanupPolicyList
	if err := r.Client.List(ctx, &cached); err != nil || len(cached.Items) == 0 {
		return err
	}
	if err := r.Live.List(ctx, &live); err != nil {
		return err
	}
	s.policies = live.Items
	s.reserved, err = teardown.RecentlyReserved(ctx, r.Live, r.Homes)
	return err
}

func (s *sweep) tearingDown(namespace *corev1.Namespace) bool {
	return slices.ContainsFunc(s.policies, func(policy v1alpha1.NamespaceCleanupPolicy) bool {
		return slices.ContainsFunc(policy.Status.Deletions, func(deletion v1alpha1.Deletion) bool {
			return deletion.Pending && deletion.UID == namespace.UID
		})
	})
}

// reread reads from the API server all that might keep a namespace. The namespace is nil if that one has gone.
func (r *Reconciler) reread(ctx context.Context, s *sweep, name string, uid types.UID) (*corev1.Namespace, expiry.Rules, error) {
	// A sweep can be long, and a switch to DryRun must stop it at once.
	var policies metav1.PartialObjectMetadataList
	policies.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("NamespaceCleanupPolicyList"))
	if err := r.Live.List(ctx, &policies); err != nil {
		return nil, expiry.Rules{}, err
	}
	if !slices.EqualFunc(policies.Items, s.policies, func(now metav1.PartialObjectMetadata, then v1alpha1.NamespaceCleanupPolicy) bool {
		return now.UID == then.UID && now.Generation == then.Generation
	}) {
		return nil, expiry.Rules{}, errOutdated
	}

	if !s.reservedIsExact {
		reserved, err := teardown.Reserved(ctx, r.Live, r.Homes)
		if err != nil {
			return nil, expiry.Rules{}, err
		}
		s.reserved, s.reservedIsExact = reserved, true
	}

	var tenants v1alpha1.FunctionTenantList
	if err := r.Live.List(ctx, &tenants, client.MatchingFields{"metadata.name": name}); err != nil {
		return nil, expiry.Rules{}, err
	}
	namespace := &corev1.Namespace{}
	if err := r.Live.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil || namespace.UID != uid {
		return nil, expiry.Rules{}, client.IgnoreNotFound(err)
	}
	return namespace, expiry.NewRules(s.policies, tenants.Items, s.reserved), nil
}

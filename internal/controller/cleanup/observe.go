package cleanup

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
	s := &sweep{now: r.Clock.Now(), readAt: map[types.UID]time.Time{}, failures: map[string]error{}, waker: r.Waker}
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

	rules := expiry.NewRules(s.policies, tenants.Items, s.reserved)
	for i := range namespaces.Items {
		namespace := &namespaces.Items[i]
		verdict := rules.Judge(namespace, expiry.RecordedActivity(namespace.Annotations), s.now)
		if verdict.ReadEvery > 0 && verdict.Action != expiry.Terminating && !s.tearingDown(namespace) {
			readAt := r.readAt[namespace.UID]
			// Activity is also read just before a namespace is marked, so that one in use gets no false warning.
			newlyExpired := verdict.Expired() && readAt.Before(verdict.ExpiresAt)
			if newlyExpired || s.now.Sub(readAt) >= verdict.ReadEvery {
				reading := r.Activity.Snapshot(ctx, verdict.ReadEvery/2).Read(ctx, namespace.Name, verdict.InUse() || newlyExpired)
				verdict, readAt = rules.Judge(namespace, verdict.Activity.After(reading, s.now), s.now), s.now
			}
			s.readAt[namespace.UID] = readAt
		}
		if verdict.Action != expiry.Unmatched || !maps.Equal(verdict.Annotate(namespace), namespace.Annotations) {
			s.candidates = append(s.candidates, &candidate{Verdict: verdict, namespace: namespace})
		}
	}
	slices.SortFunc(s.candidates, func(a, b *candidate) int {
		return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.namespace.Name, b.namespace.Name))
	})
	return s, nil
}

// readPolicies reads the policies from the API server. It checks the cache first, so a cluster without policies causes no request.
func (r *Reconciler) readPolicies(ctx context.Context, s *sweep) (err error) {
	var cached, live v1alpha1.NamespaceCleanupPolicyList
	if err := r.Client.List(ctx, &cached); err != nil || len(cached.Items) == 0 {
		return err
	}
	if err := r.Live.List(ctx, &live); err != nil {
		return err
	}
	s.policies = live.Items
	s.reserved, err = teardown.CachedReserved(ctx, r.Live, r.SystemNamespaces)
	return err
}

func (s *sweep) tearingDown(namespace *corev1.Namespace) bool {
	return slices.ContainsFunc(s.policies, func(policy v1alpha1.NamespaceCleanupPolicy) bool {
		return slices.ContainsFunc(policy.Status.Deletions, func(deletion v1alpha1.Deletion) bool {
			return deletion.Pending && deletion.UID == namespace.UID
		})
	})
}

// readLive reads from the API server everything that might keep a namespace. It returns a nil namespace if the one with this UID is gone.
func (r *Reconciler) readLive(ctx context.Context, s *sweep, name string, uid types.UID) (*corev1.Namespace, expiry.Rules, error) {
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
		reserved, err := teardown.Reserved(ctx, r.Live, r.SystemNamespaces)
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

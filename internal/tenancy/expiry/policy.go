package expiry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	defaultGracePeriod        = 10 * time.Minute
	defaultDeletionsPerMinute = 30
)

// Action is what the cleanup policies will do with a namespace.
type Action string

// These are the actions, in the order that a namespace goes through them.
const (
	Unmatched   Action = ""
	Kept        Action = "Keep"
	Wait        Action = "Wait"
	WouldDelete Action = "WouldDelete"
	Marked      Action = "Marked"
	Delete      Action = "Delete"
	Terminating Action = "Terminating"
)

// Rules holds all cleanup policies of a cluster, and the namespaces that they must not delete.
type Rules struct {
	policies []matcher
	tenants  map[string]bool
	reserved Reserved
}

// NewRules compiles the policies, and keeps pointers to them. It ignores a policy that is being deleted.
func NewRules(policies []v1alpha1.NamespaceCleanupPolicy, tenants []v1alpha1.FunctionTenant, reserved Reserved) Rules {
	rules := Rules{tenants: map[string]bool{}, reserved: reserved}
	for i := range policies {
		if policies[i].DeletionTimestamp == nil {
			rules.policies = append(rules.policies, newMatcher(&policies[i]))
		}
	}
	slices.SortFunc(rules.policies, func(a, b matcher) int { return cmp.Compare(a.Name, b.Name) })
	for _, tenant := range tenants {
		rules.tenants[tenant.Name] = true
	}
	return rules
}

// Verdict is what becomes of one namespace.
type Verdict struct {
	Action Action
	// Reason explains the action to the user.
	Reason string
	// Policies names all that match.
	Policies []string
	// Enforcer is the policy that deletes the namespace, or nil if all are dry runs.
	Enforcer *v1alpha1.NamespaceCleanupPolicy

	ExpiresAt time.Time
	// MarkedAt is when the grace period began. It counts only once the namespace's annotations hold it.
	MarkedAt time.Time
	// DeleteAt is the earliest time of the deletion, if there is an enforcer.
	DeleteAt time.Time

	// ReadEvery is how often activity must be read, or zero if it plays no part.
	ReadEvery time.Duration
	Activity  Activity
}

// Judge applies every policy to one namespace.
func (r Rules) Judge(namespace *corev1.Namespace, activity Activity, now time.Time) Verdict {
	var verdict Verdict
	var matching []matcher
	for _, policy := range r.policies {
		if policy.matches(namespace) {
			matching, verdict.Policies = append(matching, policy), append(verdict.Policies, policy.Name)
		}
	}
	if len(matching) == 0 {
		return verdict
	}

	start, unreadable := originOf(namespace)
	if keep := cmp.Or(r.keep(namespace, matching), unreadable); keep != nil {
		verdict.Action, verdict.Reason = Kept, keep.Message
		return verdict
	}
	grace := verdict.schedule(matching, start, activity.lastActive(now))
	if verdict.ReadEvery > 0 {
		verdict.Activity = activity
	}
	verdict.chooseAction(namespace, grace, now)
	return verdict
}

func (r Rules) keep(namespace *corev1.Namespace, matching []matcher) *Keep {
	if keep := keepAlways(namespace, r.reserved); keep != nil {
		return keep
	}
	if _, labelled := namespace.Labels[v1alpha1.TenantLabel]; labelled || r.tenants[namespace.Name] {
		return keepf(ReasonTenant, "it belongs to a FunctionTenant")
	}
	for _, policy := range matching {
		if policy.problem != nil {
			return keepf(v1alpha1.ReasonInvalidPolicy, "policy %s is invalid, and might be meant to keep it longer", policy.Name)
		}
		if slices.Contains(policy.Spec.Match.Exclude, namespace.Name) {
			return keepf(ReasonExcluded, "policy %s excludes it", policy.Name)
		}
	}
	return nil
}

// schedule sets the latest expiry of all matching policies. Of those that delete, the one with
// the lowest rate becomes the enforcer. It returns the longest grace period.
func (v *Verdict) schedule(matching []matcher, start origin, lastActive time.Time) (grace time.Duration) {
	for _, policy := range matching {
		spec := policy.Spec
		if due := deadlineOf(spec.Expiry, start, lastActive); due.at.After(v.ExpiresAt) {
			v.ExpiresAt, v.Reason = due.at, due.conditions
			if len(matching) > 1 {
				v.Reason += fmt.Sprintf(", by policy %s", policy.Name)
			}
		}
		if spec.Expiry.IdleFor != "" {
			v.ReadEvery = min(cmp.Or(v.ReadEvery, forever), ReadingInterval(spec.Expiry.IdleFor))
		}
		if spec.Mode == v1alpha1.CleanupDelete && (v.Enforcer == nil || rate(spec) < rate(v.Enforcer.Spec)) {
			v.Enforcer = policy.NamespaceCleanupPolicy
		}
		grace = max(grace, spec.GracePeriod.Or(defaultGracePeriod))
	}
	return grace
}

func (v *Verdict) chooseAction(namespace *corev1.Namespace, grace time.Duration, now time.Time) {
	switch {
	case namespace.DeletionTimestamp != nil:
		v.Action, v.Reason = Terminating, "being deleted"
		return
	case now.Before(v.ExpiresAt):
		v.Action, v.Reason = Wait, "expires "+v.Reason
		if v.InUse() {
			v.Reason += "; it is in use, or its activity is not known"
		} else if v.Enforcer != nil {
			v.DeleteAt = roundUp(v.ExpiresAt.Add(grace))
		}
		return
	case v.Enforcer == nil:
		v.Action, v.Reason = WouldDelete, "expired "+v.Reason
		return
	}

	// A mark is void if it is another policy's, or from before a renewal or a call.
	markedAt, err := Parse(namespace.Annotations[v1alpha1.MarkedAtAnnotation])
	marked := err == nil && !markedAt.Before(v.ExpiresAt) && namespace.Annotations[v1alpha1.MarkedByAnnotation] == string(v.Enforcer.UID)
	if !marked {
		markedAt = roundUp(now)
	}
	v.Action, v.Reason, v.MarkedAt, v.DeleteAt = Marked, "expired "+v.Reason, markedAt, roundUp(markedAt.Add(grace))
	if marked && !now.Before(v.DeleteAt) {
		v.Action = Delete
	}
}

// Expired reports whether the namespace is past its expiry and not yet deleted.
func (v Verdict) Expired() bool {
	return v.Action == WouldDelete || v.Action == Marked || v.Action == Delete
}

// InUse reports whether the namespace expires by idleness and has not been seen idle. Its deadline then keeps moving.
func (v Verdict) InUse() bool { return v.ReadEvery > 0 && v.Activity.Digest == "" }

// NextChange is when time alone changes the action, or zero.
func (v Verdict) NextChange() time.Time {
	switch {
	case v.Action == Wait && !v.InUse():
		return v.ExpiresAt
	case v.Action == Marked:
		return v.DeleteAt
	}
	return time.Time{}
}

// Annotate returns a namespace's annotations with this verdict recorded in them. A dry run records only activity.
func (v Verdict) Annotate(namespace *corev1.Namespace) map[string]string {
	annotations := map[string]string{}
	maps.Copy(annotations, namespace.Annotations)
	record := func(key, value string, applies bool) {
		if delete(annotations, key); applies {
			annotations[key] = value
		}
	}
	if _, tenant := namespace.Labels[v1alpha1.TenantLabel]; !tenant { // A tenant shows its own deadline there.
		record(v1alpha1.ExpiresAtAnnotation, Format(v.DeleteAt), !v.DeleteAt.IsZero())
	}
	var enforcer string
	if v.Enforcer != nil {
		enforcer = string(v.Enforcer.UID)
	}
	record(v1alpha1.MarkedAtAnnotation, Format(v.MarkedAt), !v.MarkedAt.IsZero())
	record(v1alpha1.MarkedByAnnotation, enforcer, !v.MarkedAt.IsZero())
	record(v1alpha1.LastActiveAtAnnotation, Format(v.Activity.LastActiveAt), v.Activity.Digest != "")
	record(v1alpha1.ActivityDigestAnnotation, v.Activity.Digest, v.Activity.Digest != "")
	return annotations
}

func rate(spec v1alpha1.NamespaceCleanupPolicySpec) int {
	return int(ptr.Deref(spec.MaxDeletionsPerMinute, defaultDeletionsPerMinute))
}

// Allowance returns how many more deletions a policy's rate limit allows, and when that number next grows.
func Allowance(policy *v1alpha1.NamespaceCleanupPolicy, now time.Time) (count int, grows time.Time) {
	count = rate(policy.Spec)
	for _, deletion := range policy.Status.Deletions {
		ends := deletion.At.Add(time.Minute)
		if deletion.Pending || ends.After(now) {
			count--
		}
		if !deletion.Pending && ends.After(now) && (grows.IsZero() || ends.Before(grows)) {
			grows = ends
		}
	}
	return max(count, 0), grows
}

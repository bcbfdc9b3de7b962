package expiry

import (
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"functionapp.dev/operator/api/v1alpha1"
)

// matcher is a policy with its selector compiled.
type matcher struct {
	*v1alpha1.NamespaceCleanupPolicy
	selector labels.Selector
	// problem is set if the match is invalid. The policy then keeps every namespace that it might have meant.
	problem error
}

func newMatcher(policy *v1alpha1.NamespaceCleanupPolicy) matcher {
	selector, err := compile(policy.Spec.Match)
	if err != nil {
		selector = labels.Everything()
	}
	return matcher{NamespaceCleanupPolicy: policy, selector: selector, problem: err}
}

// CheckMatch says what is wrong with a match, beyond what the schema can see.
func CheckMatch(match v1alpha1.NamespaceMatch) error {
	_, err := compile(match)
	return err
}

func compile(match v1alpha1.NamespaceMatch) (labels.Selector, error) {
	if slices.Contains(match.NamePrefixes, "") {
		return nil, errors.New("an empty prefix would match every namespace")
	}
	selector := labels.Everything()
	if match.Selector != nil {
		var err error
		if selector, err = metav1.LabelSelectorAsSelector(labelSelector(match.Selector)); err != nil {
			return nil, err
		}
		if selector.Empty() {
			return nil, errors.New("an empty selector would match every namespace")
		}
	}
	if len(match.NamePrefixes) == 0 && selector.Matches(labels.Set{}) {
		return nil, errors.New("it needs a name prefix, or a selector that requires a label")
	}
	return selector, nil
}

func labelSelector(from *v1alpha1.NamespaceSelector) *metav1.LabelSelector {
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{}}
	for key, value := range from.MatchLabels {
		selector.MatchLabels[key] = string(value)
	}
	for _, expression := range from.MatchExpressions {
		requirement := metav1.LabelSelectorRequirement{Key: expression.Key, Operator: expression.Operator}
		for _, value := range expression.Values {
			requirement.Values = append(requirement.Values, string(value))
		}
		selector.MatchExpressions = append(selector.MatchExpressions, requirement)
	}
	return selector
}

func (m matcher) matches(namespace *corev1.Namespace) bool {
	prefixes := m.Spec.Match.NamePrefixes
	named := len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(namespace.Name, prefix)
	})
	return named && m.selector.Matches(labels.Set(namespace.Labels))
}

package statuserr

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestWhatStatusSaysOfAnError(t *testing.T) {
	pods := corev1.Resource("pods")
	conflict, overQuota := apierrors.NewConflict(pods, "a", errors.New("changed")), apierrors.NewForbidden(pods, "a", errors.New("exceeded quota"))
	for name, c := range map[string]struct {
		err             error
		reason, subject string
	}{
		"no error":            {err: About("a", From(nil))},
		"a stale cache":       {err: About("a", errors.Join(ErrStale, conflict, context.Canceled))},
		"a refused write":     {errors.Join(conflict, errors.New("denied")), v1alpha1.ReasonWriteFailed, ""},
		"a full quota":        {About("a", fmt.Errorf("creating: %w", overQuota)), v1alpha1.ReasonQuotaExceeded, "a"},
		"a reason of its own": {errors.Join(About("a", ErrStale), About("b", Newf(v1alpha1.ReasonFetchFailed, "404"))), v1alpha1.ReasonFetchFailed, "b"},
	} {
		explained := Explain(IgnoreStale(c.err))
		NewWithT(t).Expect([]string{ptr.Deref(explained.Failure, v1alpha1.Failure{}).Reason, explained.Subject}).To(Equal([]string{c.reason, c.subject}), name)
	}
}

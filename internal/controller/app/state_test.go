package app

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube/statuserr"
)

func TestAnErrorShowsInStatusOnlyIfItLasts(t *testing.T) {
	g, refused := NewWithT(t), func(subject, text string) error { return statuserr.About(subject, errors.New(text)) }
	var errs applyErrors
	for _, step := range []struct {
		err   error
		shown string
	}{
		{refused("a", "first"), ""},
		{refused("a", "second"), ""},
		{statuserr.ErrStale, ""},
		{refused("a", "third"), "third"},
		{refused("a", "fourth"), "third"},
		{refused("b", "fifth"), "fifth"},
		{nil, ""},
	} {
		errs = errs.after(step.err)
		shown, _, _ := strings.Cut(ptr.Deref(errs.shown.Failure, v1alpha1.Failure{}).Message, ";")
		g.Expect(shown).To(Equal(step.shown))
	}
}

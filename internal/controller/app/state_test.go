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

func TestWritesThatFailOnceEachAreNoLastingError(t *testing.T) {
	g := NewWithT(t)
	var errs applyErrors
	fail := func(actions ...string) statuserr.Error {
		for _, action := range actions {
			errs = errs.after(statuserr.About("a", &statuserr.WriteError{Action: action, Name: "a", Err: errors.New("lost")}))
		}
		return errs.shown
	}
	g.Expect(fail("creating Secret", "creating Environment", "creating Package").Failure).To(BeNil())
	g.Expect(fail("creating Package", "creating Package").Message).To(HavePrefix("creating Package a: lost"))
	g.Expect(fail("creating Function", "creating Function", "creating Function").Message).To(HavePrefix("creating Function a: lost"))
}

package rollout_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

// The world fails the test by itself if the app does not come to rest, or if a route goes wrong.
func FuzzAnyRequestIsAnsweredOnceAndActsOnlyOnTheRevisionThatItNames(f *testing.F) {
	kinds := v1alpha1.RequestTypes()
	f.Fuzz(func(t *testing.T, kind uint8, value string) {
		if value == "" || !utf8.ValidString(value) {
			t.Skip("the API server stores no such request")
		}
		w, g := serving(t)
		w.app.Spec.Canary = &v1alpha1.Canary{Weight: new(int32(10))}
		before := w.push("app-b").shares()

		w.app.Annotations = map[string]string{kinds[int(kind)%len(kinds)].Annotation(): value}
		answers := w.rest().app.Status.Requests

		g.Expect(answers).To(HaveLen(1))
		g.Expect(len(answers[0].Value)).To(BeNumerically("<=", 512))
		g.Expect(utf8.RuneCountInString(answers[0].Message)).To(BeNumerically("<=", 4096))
		if answers[0].Accepted {
			g.Expect(strings.Split(value, "/")[0]).To(BeElementOf("app-a", "app-b"))
		} else {
			g.Expect(w.shares()).To(Equal(before))
		}
	})
}

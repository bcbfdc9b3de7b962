package manager

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// reviewer takes a token for its user's name, and lets only reader in.
type reviewer struct {
	client.Writer
	asked authorizationv1.SubjectAccessReviewSpec
}

func (r *reviewer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	switch review := object.(type) {
	case *authenticationv1.TokenReview:
		review.Status = authenticationv1.TokenReviewStatus{Authenticated: review.Spec.Token != "expired", User: authenticationv1.UserInfo{
			Username: review.Spec.Token, UID: "7", Groups: []string{"team"}, Extra: map[string]authenticationv1.ExtraValue{"scopes": {"few"}},
		}}
		if review.Spec.Token == "no-token-review" {
			return errors.New("unavailable")
		}
	case *authorizationv1.SubjectAccessReview:
		r.asked, review.Status.Allowed = review.Spec, review.Spec.User == "reader"
		if review.Spec.User == "no-access-review" {
			return errors.New("unavailable")
		}
	}
	return nil
}

func (r *reviewer) scrape(g Gomega, authorization string) *httptest.ResponseRecorder {
	handler, err := onlyIfAllowed(r)(logr.Discard(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "series") }))
	g.Expect(err).NotTo(HaveOccurred())
	request, reply := httptest.NewRequest(http.MethodGet, "/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", authorization)
	handler.ServeHTTP(reply, request)
	return reply
}

func TestMetricsAreWithheldUnlessBothReviewsSayYes(t *testing.T) {
	g := NewWithT(t)
	for authorization, status := range map[string]int{
		"": 401, "Bearer ": 401, "Basic reader": 401, "Bearer expired": 401, "Bearer other": 403,
		"Bearer no-token-review": 500, "Bearer no-access-review": 500,
	} {
		g.Expect(new(reviewer).scrape(g, authorization)).To(And(HaveHTTPStatus(status), HaveHTTPBody(Not(ContainSubstring("series")))), authorization)
	}
}

func TestAccessIsReviewedForAllThatIsKnownOfTheReader(t *testing.T) {
	g, reviews := NewWithT(t), &reviewer{}
	g.Expect(reviews.scrape(g, "bearer reader")).To(And(HaveHTTPStatus(http.StatusOK), HaveHTTPBody("series")))
	g.Expect(reviews.asked).To(Equal(authorizationv1.SubjectAccessReviewSpec{
		User: "reader", UID: "7", Groups: []string{"team"}, Extra: map[string]authorizationv1.ExtraValue{"scopes": {"few"}},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Path: "/metrics", Verb: "get"},
	}))
}

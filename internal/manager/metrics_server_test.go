package manager

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"
)

// reviewServer is an API server that treats a token as its user's name, and allows only the user "reader".
type reviewServer struct {
	asked authorizationv1.SubjectAccessReviewSpec
}

func (s *reviewServer) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, body := httptest.NewRecorder(), json.NewDecoder(request.Body)
	reply.Header().Set("Content-Type", "application/json")
	var review any
	var err error
	if request.URL.Path == "/apis/authentication.k8s.io/v1/tokenreviews" {
		var token authenticationv1.TokenReview
		review, err = &token, body.Decode(&token)
		token.Status = authenticationv1.TokenReviewStatus{Authenticated: token.Spec.Token != "expired", User: authenticationv1.UserInfo{
			Username: token.Spec.Token, UID: "7", Groups: []string{"team"}, Extra: map[string]authenticationv1.ExtraValue{"scopes": {"few"}},
		}}
		if token.Spec.Token == "no-token-review" {
			reply.WriteHeader(http.StatusForbidden)
		}
	} else {
		var access authorizationv1.SubjectAccessReview
		review, err = &access, body.Decode(&access)
		s.asked, access.Status.Allowed = access.Spec, access.Spec.User == "reader"
		if access.Spec.User == "no-access-review" {
			reply.WriteHeader(http.StatusForbidden)
		}
	}
	if err == nil {
		err = json.NewEncoder(reply).Encode(review)
	}
	return reply.Result(), err
}

func (s *reviewServer) scrape(g Gomega, authorization string) *httptest.ResponseRecorder {
	config := &rest.Config{Host: "api.invalid", ContentConfig: rest.ContentConfig{ContentType: "application/json"}}
	filter, err := metricsServer(DefaultOptions()).FilterProvider(config, &http.Client{Transport: s})
	g.Expect(err).NotTo(HaveOccurred())
	handler, err := filter(logr.Discard(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "series") }))
	g.Expect(err).NotTo(HaveOccurred())
	request, reply := httptest.NewRequest(http.MethodGet, "/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", authorization)
	handler.ServeHTTP(reply, request)
	return reply
}

func TestMetricsAreWithheldUnlessBothReviewsSayYes(t *testing.T) {
	g := NewWithT(t)
	for authorization, status := range map[string]int{
		"": 401, "Bearer ": 401, "Basic reader": 401, "Bearer other": 403,
		"Bearer expired":         500, // controller-runtime's filter treats an invalid token as an error.
		"Bearer no-token-review": 500, "Bearer no-access-review": 500,
	} {
		g.Expect(new(reviewServer).scrape(g, authorization)).To(And(HaveHTTPStatus(status), HaveHTTPBody(Not(ContainSubstring("series")))), authorization)
	}
}

func TestTheAccessReviewHasTheWholeIdentityOfTheReader(t *testing.T) {
	g, server := NewWithT(t), &reviewServer{}
	g.Expect(server.scrape(g, "bearer reader")).To(And(HaveHTTPStatus(http.StatusOK), HaveHTTPBody("series")))
	g.Expect(server.asked).To(Equal(authorizationv1.SubjectAccessReviewSpec{
		User: "reader", UID: "7", Groups: []string{"team", "system:authenticated"}, Extra: map[string]authorizationv1.ExtraValue{"scopes": {"few"}},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Path: "/metrics", Verb: "get"},
	}))
}

package manager

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

const reviewTimeout = 10 * time.Second

// metricsServer guards /metrics with Kubernetes' own RBAC, since the metrics name every tenant's apps.
// controller-runtime has a filter for that, but it links much of an API server, gRPC and CEL into the operator.
func metricsServer(options Options) metricsserver.Options {
	server := metricsserver.Options{BindAddress: options.MetricsAddress}
	if options.MetricsSecure {
		server.SecureServing, server.CertDir = true, options.MetricsCertDir
		server.FilterProvider = func(config *rest.Config, connection *http.Client) (metricsserver.Filter, error) {
			reviews, err := client.New(config, client.Options{HTTPClient: connection})
			return onlyIfAllowed(reviews), err
		}
	}
	return server
}

func onlyIfAllowed(reviews client.Writer) metricsserver.Filter {
	return func(log logr.Logger, guarded http.Handler) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			status, err := review(reviews, request)
			if err != nil {
				log.Error(err, "Could not ask the API server who may read the metrics")
			}
			if status != http.StatusOK {
				http.Error(w, http.StatusText(status), status)
				return
			}
			guarded.ServeHTTP(w, request)
		}), nil
	}
}

// review asks the API server whose token a request has, and whether they may make it.
func review(reviews client.Writer, request *http.Request) (status int, _ error) {
	credentials := strings.Fields(request.Header.Get("Authorization"))
	if len(credentials) != 2 || !strings.EqualFold(credentials[0], "Bearer") {
		return http.StatusUnauthorized, nil
	}
	ctx, cancel := context.WithTimeout(request.Context(), reviewTimeout)
	defer cancel()

	token := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: credentials[1]}}
	if err := reviews.Create(ctx, token); err != nil {
		return http.StatusInternalServerError, err
	}
	if !token.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}

	user := token.Status.User
	access := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Path: request.URL.Path, Verb: strings.ToLower(request.Method)},
	}}
	for key, values := range user.Extra {
		access.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := reviews.Create(ctx, access); err != nil {
		return http.StatusInternalServerError, err
	}
	if !access.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}

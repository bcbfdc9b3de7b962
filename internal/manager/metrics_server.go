package manager

import (
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// metricsServer protects /metrics with Kubernetes RBAC, because the metrics name every tenant's apps.
func metricsServer(options Options) metricsserver.Options {
	server := metricsserver.Options{BindAddress: options.MetricsAddress}
	if options.MetricsSecure {
		server.SecureServing, server.CertDir = true, options.MetricsCertDir
		server.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	return server
}

package fission

import (
	"context"
	"net/http"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/artifact/storage"
)

const (
	// ExecutorName is the Deployment whose settings say which namespaces Fission serves.
	ExecutorName = "executor"
	// MasterKeySecret unlocks all of Fission. Its chart copies it into each namespace that it lists.
	MasterKeySecret = "fission-internal-auth"
	// FunctionFinalizer holds a deleted Function until the executor has removed what it made for it.
	FunctionFinalizer = "fission.io/function-cleanup"
	// EnabledLabel onboards a namespace in Fission's dynamic mode. Its FissionTenant is then deleted with the namespace, and not before.
	EnabledLabel = "fission.io/enabled"
)

// SystemNamespaces are the namespaces that Fission and the operator run in.
type SystemNamespaces struct{ Fission, Operator string }

// DefaultSystemNamespaces are where Fission's chart and the operator's manifests install them.
var DefaultSystemNamespaces = SystemNamespaces{Fission: "fission", Operator: "functionapp-system"}

// OperatorLabels are on the operator's Deployment and pods.
var OperatorLabels = labels.Set{"app.kubernetes.io/name": "functionapp-operator"}

// ExecutorLabels selects the executor's Deployment and pods.
func ExecutorLabels() client.MatchingLabels { return client.MatchingLabels{"svc": ExecutorName} }

// ExecutorDeployment returns the executor's Deployment, or nil. The object belongs to the cache, so do not change it.
func (c *Cluster) ExecutorDeployment(ctx context.Context) (*appsv1.Deployment, error) {
	executor := &appsv1.Deployment{}
	if err := c.manager.GetCache().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: ExecutorName}, executor, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return executor, nil
}

// EnvValue returns the value of an environment variable in one of Fission's Deployments, or "". As in a pod, the last of two counts.
func EnvValue(deployment *appsv1.Deployment, name string) string {
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for _, variable := range slices.Backward(container.Env) {
			if variable.Name == name {
				return variable.Value
			}
		}
	}
	return ""
}

// Storage returns a client of this installation's storage service.
func (c *Cluster) Storage(pods *http.Client) *storage.Client {
	return &storage.Client{URL: "http://storagesvc." + c.namespace, HTTP: pods, MasterKey: c.masterKey}
}

// masterKey returns Fission's internal key, which is empty if its services take unsigned
// calls. It is not cached, since calls are few and the key may be rotated.
func (c *Cluster) masterKey(ctx context.Context) ([]byte, error) {
	var secret corev1.Secret
	err := c.manager.GetAPIReader().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: MasterKeySecret}, &secret)
	return secret.Data["secret"], client.IgnoreNotFound(err)
}

package fission

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// ExecutorName is the Deployment whose settings say which namespaces Fission serves.
	ExecutorName = "executor"
	// MasterKeySecret unlocks all of Fission. Its chart copies it into each namespace that it lists.
	MasterKeySecret = "fission-internal-auth"
	// FunctionFinalizer holds a deleted Function until the executor has removed what it made for it.
	FunctionFinalizer = "fission.io/function-cleanup"
	// EnabledLabel onboards a namespace in Fission's dynamic mode. Its FissionTenant then goes with the namespace, not before.
	EnabledLabel = "fission.io/enabled"
)

// Homes are the namespaces that Fission and the operator run in.
type Homes struct{ Fission, Operator string }

// DefaultHomes are where Fission's chart and the operator's manifests install them.
var DefaultHomes = Homes{Fission: "fission", Operator: "functionapp-system"}

// OperatorLabels are on the operator's Deployment and pods.
var OperatorLabels = labels.Set{"app.kubernetes.io/name": "functionapp-operator"}

// Executors selects the executor's Deployment and pods.
func Executors() client.MatchingLabels { return client.MatchingLabels{"svc": ExecutorName} }

// ExecutorDeployment returns nil if there is none. It is the cache's own, so do not change it.
func (c *Cluster) ExecutorDeployment(ctx context.Context) (*appsv1.Deployment, error) {
	executor := &appsv1.Deployment{}
	if err := c.manager.GetCache().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: ExecutorName}, executor, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return executor, nil
}

// Setting returns a variable that the chart gave one of Fission's Deployments, or nothing.
func Setting(deployment *appsv1.Deployment, name string) string {
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for _, variable := range container.Env {
			if variable.Name == name {
				return variable.Value
			}
		}
	}
	return ""
}

// masterKey is empty if Fission's services take unsigned calls. It is read for each call, since those are few and the key may be rotated.
func (c *Cluster) masterKey(ctx context.Context) ([]byte, error) {
	var secret corev1.Secret
	err := c.manager.GetAPIReader().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: MasterKeySecret}, &secret)
	return secret.Data["secret"], client.IgnoreNotFound(err)
}

package fission

import (
	"context"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/storage"
)

// Storage returns a client of this installation's storage service.
func (c *Cluster) Storage(pods *http.Client) *storage.Client {
	return &storage.Client{URL: "http://storagesvc." + c.namespace, HTTP: pods, MasterKey: c.masterKey}
}

// masterKey is read for each call, since those are few and the key may be rotated.
func (c *Cluster) masterKey(ctx context.Context) ([]byte, error) {
	var secret corev1.Secret
	err := c.manager.GetAPIReader().Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: "fission-internal-auth"}, &secret)
	return secret.Data["secret"], client.IgnoreNotFound(err)
}

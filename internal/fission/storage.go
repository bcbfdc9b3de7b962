package fission

import (
	"net/http"

	"functionapp.dev/operator/internal/artifact/storage"
)

// Storage returns a client of this installation's storage service.
func (c *Cluster) Storage(pods *http.Client) *storage.Client {
	return &storage.Client{URL: "http://storagesvc." + c.namespace, HTTP: pods, MasterKey: c.masterKey}
}

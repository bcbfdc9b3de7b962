// Package e2e tests the operator on a real cluster with real Fission. Run it with make e2e.
package e2e

import (
	"testing"

	"functionapp.dev/operator/test/harness"
)

func TestEndToEnd(t *testing.T) { harness.RunSuite(t, "End to end") }

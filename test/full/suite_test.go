// Package full tests the operator on the local cluster of make cluster-up-full. Run it with make e2e-full.
package full

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	"functionapp.dev/operator/test/harness"
)

func TestFullCluster(t *testing.T) { harness.RunSuite(t, "Full cluster") }

var _ = BeforeSuite(func() {
	Expect(os.Getenv("INGRESS_HTTP_URL")).NotTo(BeEmpty(), "these specs need the cluster of make cluster-up-full")
})

var _ = ReportAfterSuite("the figures", figures.Publish)

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = It("The sample apps, applied as one directory with their tenant, work and settle", Label("samples"), func() {
	namespace := UniqueName("samples")
	DescribeOnFailure(namespace)
	DeferCleanup(K8s.Delete, Ctx, &v1alpha1.FunctionTenant{ObjectMeta: Named("", namespace)})
	directory := GinkgoT().TempDir()
	Expect(os.CopyFS(directory, os.DirFS("../../config/samples/apps"))).To(Succeed())
	Expect(os.WriteFile(filepath.Join(directory, "0-tenant.yaml"), []byte(`apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata: {name: `+namespace+`}
spec:
  quota: {limits.cpu: "4", limits.memory: 8Gi}
  deletionPolicy: Delete
`), 0o600)).To(Succeed())
	apply := []string{"apply", "--namespace=" + namespace, "--filename=" + directory}

	By("applying twice, as the first apply can be quicker than the tenant's namespace")
	_, _ = TryKubectl("", apply...)
	Kubectl("wait", "--for=condition=Ready", "functiontenant/"+namespace)
	Kubectl(apply...)
	Kubectl("wait", "--for=condition=Ready", "functionapps", "--all", "--namespace="+namespace, "--timeout="+WaitTimeout.String())

	base := RouterURL + "/" + namespace
	asJSON := http.Header{"Content-Type": {"application/json"}}
	Expect(Call(load.Request{URL: base + "/hello?name=Ada"})).To(Say("Hello, Ada!\n"))
	Expect(Call(load.Request{URL: base + "/ping"})).To(Say("pong\n"))
	Expect(Call(load.Request{URL: base + "/words", Body: "one two three"}).Body).To(MatchJSON(`{"words": 3}`))
	Expect(Call(load.Request{URL: base + "/prices", Header: asJSON, Body: `{"net": 100}`}).Body).To(MatchJSON(`{"gross": 125}`))
	Expect(Call(load.Request{URL: base + "/prices"}).Status).To(Equal(http.StatusMethodNotAllowed))

	versions := settledVersions(namespace)
	Kubectl(apply...)
	Consistently(resourceVersions, 2*time.Second).WithArguments(namespace).Should(Equal(versions))
})

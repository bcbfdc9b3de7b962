package scale

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"functionapp.dev/operator/test/testkit"
)

const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [
	{"level": "Metadata", "users": ["operator"], "verbs": ["create", "update", "patch", "delete", "deletecollection"]}]}`

// cluster is a test kit whose operator is a process of its own.
type cluster struct {
	*testkit.Kit
	operator *operator
	apps     *appWatch
	auditLog string
}

// startCluster returns a cluster that stops at the end of the spec at the latest.
func startCluster(name string, flags ...string) *cluster {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	file := func(name string, content []byte) string {
		Expect(os.WriteFile(filepath.Join(folder, name), content, 0o600)).To(Succeed())
		return filepath.Join(folder, name)
	}
	c := &cluster{auditLog: file("audit.log", nil)}
	c.Kit = testkit.New(GinkgoT(), testkit.Options{WithoutFission: true, WithoutOperator: true, Environment: func(e *envtest.Environment) {
		// The API server's check of its cache reads every object every few minutes, so it would slow only the long runs.
		e.ControlPlane.GetAPIServer().Configure().
			Set("enable-priority-and-fairness", "false").Set("feature-gates", "DetectCacheInconsistency=false").
			Set("audit-policy-file", file("audit.json", []byte(auditPolicy))).
			Set("audit-log-path", c.auditLog).Set("audit-log-maxsize", "4000")
	}})
	storageURL := c.Fission.UseLoopback()
	Expect(c.InstallFission(ctx)).To(Succeed())

	user, err := c.Environment.AddUser(envtest.User{Name: "operator", Groups: []string{"system:masters"}}, nil)
	Expect(err).NotTo(HaveOccurred())
	kubeconfig, err := user.KubeConfig()
	Expect(err).NotTo(HaveOccurred())
	flags = append(flags, "--kubeconfig="+file("kubeconfig", kubeconfig), "--storage-url="+storageURL)
	c.operator = startOperator(filepath.Join(cmp.Or(*outputs, folder), name), flags...)
	c.apps = watchApps(c.Kit)
	return c
}

func (c *cluster) stop() {
	GinkgoHelper()
	c.operator.stop()
	c.apps.stop()
	Expect(c.Stop()).To(Succeed())
}

// writes counts requests by verb and resource. Refused requests have keys of their own.
type writes map[string]int

func (w writes) total() (sum int) {
	for _, count := range w {
		sum += count
	}
	return sum
}

// writesDuring returns the operator's writes during some work, from the API server's audit log.
func (c *cluster) writesDuring(work func()) writes {
	GinkgoHelper()
	start := c.auditLogSize()
	work()
	log, err := os.ReadFile(c.auditLog)
	Expect(err).NotTo(HaveOccurred())
	counts := writes{}
	for line := range bytes.Lines(log[start : bytes.LastIndexByte(log, '\n')+1]) {
		var entry struct {
			Verb           string
			ObjectRef      struct{ Resource, Subresource string }
			ResponseStatus struct{ Reason string }
		}
		Expect(json.Unmarshal(line, &entry)).To(Succeed())
		resource := filepath.Join(entry.ObjectRef.Resource, entry.ObjectRef.Subresource)
		counts[strings.TrimSpace(entry.Verb+" "+resource+" "+entry.ResponseStatus.Reason)]++
	}
	return counts
}

func (c *cluster) auditLogSize() int64 {
	GinkgoHelper()
	info, err := os.Stat(c.auditLog)
	Expect(err).NotTo(HaveOccurred())
	return info.Size()
}

// awaitLastWrite returns once the operator has written nothing for a second. Its events trail behind its statuses.
func (c *cluster) awaitLastWrite() {
	GinkgoHelper()
	Eventually(func() int64 {
		before := c.auditLogSize()
		time.Sleep(time.Second)
		return c.auditLogSize() - before
	}).Should(BeZero())
}

// awaitFreeCPU returns once the cores are free. The API server can be busy with requests for which the operator only waits.
func (c *cluster) awaitFreeCPU() {
	GinkgoHelper()
	Eventually(func() float64 {
		before := c.operator.usageNow()
		time.Sleep(500 * time.Millisecond)
		used := c.operator.usageNow().since(before)
		return used.operator + used.apiServer + used.simulator
	}).Should(BeNumerically("<", 0.1))
}

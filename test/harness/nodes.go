package harness

import (
	"os"
	"path/filepath"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Workers names the nodes of the full local cluster.
var Workers = []string{"worker-1", "worker-2"}

// KillNode cuts a worker's power: its processes end, and no peer is told. It starts again when the spec ends, at the latest.
func KillNode(name string) {
	GinkgoHelper()
	DeferCleanup(StartNode, name)
	switchPower(name, "off")
	Eventually(func() string { return workerFile(name, "pid") }).WithPolling(10 * time.Millisecond).ShouldNot(BeAnExistingFile())
}

// StartNode starts a worker unless it is running, and waits until it is Ready and takes pods.
func StartNode(name string) {
	GinkgoHelper()
	asked := time.Now()
	switchPower(name, "on")
	Eventually(func(g Gomega) {
		// A node that was off for a short time has been Ready all along, so only a heartbeat shows that it is back.
		var lease coordinationv1.Lease
		g.Expect(K8s.Get(Ctx, client.ObjectKey{Namespace: corev1.NamespaceNodeLease, Name: name}, &lease)).To(Succeed())
		g.Expect(lease.Spec.RenewTime.Time).To(BeTemporally(">", asked))

		var node corev1.Node
		g.Expect(K8s.Get(Ctx, client.ObjectKey{Name: name}, &node)).To(Succeed())
		g.Expect(node.Status.Conditions).To(ContainElement(And(HaveField("Type", corev1.NodeReady), HaveField("Status", corev1.ConditionTrue))))
		g.Expect(node.Spec.Taints).NotTo(ContainElement(HaveField("Key", BeElementOf(corev1.TaintNodeUnreachable, corev1.TaintNodeNotReady))))
	}).Should(Succeed())
}

// switchPower writes to the pipe that hack/cluster/machine/full.sh reads.
func switchPower(name, state string) {
	GinkgoHelper()
	pipe, err := os.OpenFile(workerFile(name, "power"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	Expect(err).NotTo(HaveOccurred())
	defer pipe.Close()
	Expect(pipe.WriteString(state + "\n")).Error().NotTo(HaveOccurred())
}

func workerFile(name, file string) string {
	return filepath.Join(os.Getenv("FUNCTIONAPP_CLUSTER_DIR"), "node", "workers", name, file)
}

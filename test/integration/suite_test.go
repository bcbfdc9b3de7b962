// Package integration tests the whole operator on envtest, against the simulated Fission of testkit.
// Specs share one cluster and one clock, so they run one after the other, each in a namespace of its own.
package integration

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/testkit"
)

const warmPeriod = 5 * time.Minute

var (
	ctx = context.Background()
	kit *testkit.Kit
	// ns is the running spec's namespace.
	ns string
)

func TestIntegration(t *testing.T) {
	// The API server inherits this, and would otherwise spend much of the suite's time collecting garbage.
	t.Setenv("GOGC", "300")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(40 * time.Millisecond)
	SetDefaultConsistentlyDuration(400 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "Integration")
}

var statuses *statusChecker

var _ = BeforeSuite(func() {
	kit = testkit.New(GinkgoT(), testkit.Options{
		Log: GinkgoWriter,
		// No warm period ends by itself, however slow the machine.
		Operator: func(o *testkit.OperatorOptions) { o.WarmPeriod = warmPeriod },
	})
	statuses = checkStatuses()
})

var _ = BeforeEach(func() {
	DeferCleanup(func() {
		kit.Clock.Rewind()
		Expect(kit.Violations()).To(BeEmpty())
		Expect(statuses.faults()).To(BeEmpty())
	})
	ns = newNamespace()
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		AddReportEntry("apps", describeApps())
	}
})

// newNamespace returns a namespace that must be able to go at the end of the spec, whatever is in it.
func newNamespace() string {
	GinkgoHelper()
	name, err := kit.NewNamespace(ctx, "spec")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
		Expect(client.IgnoreNotFound(kit.Client.Delete(ctx, namespace))).To(Succeed())
		Eventually(asTimePasses(gone(namespace))).Should(BeTrue(), describeApps)
	})
	return name
}

// restartOperator restarts it with other options, until the spec ends.
func restartOperator(edits ...func(*testkit.OperatorOptions)) {
	GinkgoHelper()
	Expect(kit.RestartOperator(edits...)).To(Succeed())
	if len(edits) > 0 {
		DeferCleanup(func() error { return kit.RestartOperator() })
	}
}

// whileOperatorIsDown runs do between two runs of the operator.
func whileOperatorIsDown(do func()) {
	GinkgoHelper()
	Expect(kit.StopOperator()).To(Succeed())
	defer restartOperator()
	do()
}

// asTimePasses makes each poll take a second of the operator's time.
func asTimePasses[T any](poll func() T) func() T {
	return func() T {
		kit.Clock.Step(time.Second)
		return poll()
	}
}

func gone(object client.Object) func() bool {
	return func() bool {
		return apierrors.IsNotFound(kit.Client.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopyObject().(client.Object)))
	}
}

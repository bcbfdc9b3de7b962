// Package harness drives a real cluster from Ginkgo specs, for the end-to-end
// suite and the benchmarks. Its helpers fail the spec on any error, and undo
// what they did when it ends.
package harness

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// WaitTimeout bounds every wait. It is generous because specs share the machine; the benchmarks judge speed.
const WaitTimeout = 2 * time.Minute

// The cluster under test, set by RunSuite.
var (
	Config *rest.Config
	// K8s reads from the API server, with no cache.
	K8s       client.WithWatch
	RouterURL string
	// Ctx is for calls to K8s. It outlives the spec, so that cleanups can use it.
	Ctx = context.Background()
)

// RunSuite runs the package's specs on the cluster that make has chosen, and skips them under plain go test.
func RunSuite(t *testing.T, name string) {
	if os.Getenv("FUNCTIONAPP_TEST_CLUSTER") == "" {
		t.Skip("needs a cluster: see docs/development.md")
	}
	ctrl.SetLogger(logr.Discard())
	g := NewWithT(t)
	scheme := runtime.NewScheme()
	types := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, fissionv1.AddToScheme, v1alpha1.AddToScheme)
	g.Expect(types.AddToScheme(scheme)).To(Succeed())

	var err error
	Config, err = ctrl.GetConfig()
	g.Expect(err).NotTo(HaveOccurred())
	K8s, err = client.NewWithWatch(Config, client.Options{Scheme: scheme})
	g.Expect(err).NotTo(HaveOccurred())
	RouterURL = strings.TrimSuffix(os.Getenv("ROUTER_URL"), "/")

	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(WaitTimeout)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, name)
}

// UniqueName returns a name for a namespace or another cluster-wide object that no other spec has.
func UniqueName(purpose string) string { return "e2e-" + purpose + "-" + rand.String(5) }

// NewNamespace creates a namespace that goes when the spec ends.
func NewNamespace(purpose string) string {
	GinkgoHelper()
	return NewLabelledNamespace(purpose, nil)
}

// NewLabelledNamespace is NewNamespace with labels.
func NewLabelledNamespace(purpose string, labels map[string]string) string {
	GinkgoHelper()
	name := UniqueName(purpose)
	Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
	DescribeOnFailure(name)
	return name
}

// Create creates an object. A cluster-scoped one is deleted when the spec ends.
func Create(object client.Object) {
	GinkgoHelper()
	Expect(K8s.Create(Ctx, object)).To(Succeed())
	if object.GetNamespace() == "" {
		DeferCleanup(func() error { return client.IgnoreNotFound(K8s.Delete(Ctx, object)) })
	}
}

// Update reads the object afresh, calls change and writes it, again if someone else wrote first.
func Update(object client.Object, change func()) {
	GinkgoHelper()
	Expect(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := K8s.Get(Ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		change()
		return K8s.Update(Ctx, object)
	})).To(Succeed())
}

// Named is the metadata of an object in a namespace.
func Named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// List fills the list and returns it.
func List[L client.ObjectList](list L, options ...client.ListOption) L {
	GinkgoHelper()
	Expect(K8s.List(Ctx, list, options...)).To(Succeed())
	return list
}

// Objects lists several kinds at once.
func Objects(lists []client.ObjectList, options ...client.ListOption) []client.Object {
	GinkgoHelper()
	var objects []client.Object
	for _, list := range lists {
		Expect(meta.EachListItem(List(list, options...), func(item runtime.Object) error {
			objects = append(objects, item.(client.Object))
			return nil
		})).To(Succeed())
	}
	return objects
}

// WaitGone waits until the object no longer exists.
func WaitGone(object client.Object) {
	GinkgoHelper()
	Eventually(func() error {
		return K8s.Get(Ctx, client.ObjectKeyFromObject(object), object)
	}).Should(MatchError(ContainSubstring("not found")), "%s should go", object.GetName())
}

// Kubectl runs kubectl, or the plugin as Kubectl("fnapp", ...), and returns all that it printed.
func Kubectl(args ...string) string {
	GinkgoHelper()
	output, err := TryKubectl("", args...)
	Expect(err).NotTo(HaveOccurred(), "kubectl %s\n%s", strings.Join(args, " "), output)
	return output
}

// TryKubectl is Kubectl with standard input, for commands that may fail.
func TryKubectl(input string, args ...string) (string, error) {
	return TryKubectlFor(WaitTimeout, input, args...)
}

// TryKubectlFor is TryKubectl with a time limit of its own.
func TryKubectlFor(limit time.Duration, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(Ctx, limit)
	defer cancel()
	command := exec.CommandContext(ctx, "kubectl", args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	return string(output), err
}

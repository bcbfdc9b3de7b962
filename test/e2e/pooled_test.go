package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("A Pooled app", Label("pooled"), func() {
	It("updates under 30 clients with no lost call and one pod a revision, and holds none once idle or deleted", func() {
		namespace := NewNamespace("pooled")
		podsByFunction := countPodsEverTaken(namespace)
		app := Deploy(namespace, "hello", Pooled(""), NodeSaying("v1", 50*time.Millisecond))
		traffic := app.StartTraffic(30, gentlePause)

		for _, version := range []string{"v2", "v3"} {
			app.Edit(NodeSaying(version, 50*time.Millisecond)).WaitReady()
			Expect(traffic.Next(60)).To(HaveEach(Say(version)))
		}
		By("keeping the last good revision when the code is broken")
		broken := app.Edit(Node(`require("no-such-module");`)).WaitReason(v1alpha1.ReasonLoadFailed)
		Expect(broken.Failure).To(And(HaveField("File", "main.js"), HaveField("Line", BeEquivalentTo(1))))
		Expect(traffic.Next(60)).To(HaveEach(Say("v3")))
		traffic.ExpectNoLoss()
		Expect(podsByFunction()).To(And(HaveLen(4), HaveEach(1)))

		By("giving up its pod when idle")
		before := app.Edit(NodeSaying("v4", 0), Pooled("10s")).WaitReady().Stable.FunctionName
		Eventually(podsOfFunction).WithArguments(namespace, before).Should(BeEmpty())
		Expect(app.Status()).To(And(HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue), HaveCondition(v1alpha1.ConditionServing, metav1.ConditionTrue)))

		By("taking one pod for 30 calls at once")
		traffic = app.StartTraffic(30, gentlePause)
		Expect(traffic.Next(60)).To(HaveEach(Say("v4")))
		traffic.ExpectNoLoss()
		Expect(podsByFunction()).To(HaveKeyWithValue(before, 2))

		Expect(K8s.Delete(Ctx, app.Object())).To(Succeed())
		WaitGone(app.Object())
		Eventually(everythingIn).WithArguments(namespace).Should(ConsistOf("*v1.Secret fission-internal-auth-keys", "*v1.ConfigMap kube-root-ca.crt"))
	})

	It("shares a pool, sees only its own variables and files, and changes mode with no lost call", func() {
		namespace := NewNamespace("shared")
		Create(secretWith(namespace, "api", "token", "from-the-secret"))
		code := Python(fmt.Sprintf(`import os, pathlib

mode = os.environ["MODE"]

def main():
    return " ".join([mode, *(file.read_text() for file in pathlib.Path("/secrets/%s/api").glob("token"))])
`, namespace))
		literal := NewApp(namespace, "literal", Pooled(""), code, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Env, spec.Timeout = []v1alpha1.EnvVar{{Name: "MODE", Value: "$(plain)"}}, "20s"
		})
		secret := Deploy(namespace, "secret", Pooled(""), code, secretVariable("MODE", "api", "token"), secretFiles("api"))
		literal.WaitReady()

		Expect(List(&fissionv1.EnvironmentList{}, client.InNamespace(namespace)).Items).To(HaveLen(1))
		Expect(literal.Call()).To(Say("$(plain)"))
		traffic := secret.StartTraffic(5, gentlePause)
		for _, scaling := range []Option{Replicas(1), Pooled("")} {
			before := secret.Status().Stable.FunctionName
			secret.Edit(scaling).WaitFor(And(HaveField("Stable.FunctionName", Not(Equal(before))), HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue)))
			traffic.Next(20)
		}
		Expect(traffic.ExpectNoLoss()).To(HaveEach(Say("from-the-secret from-the-secret")))
	})

	It("answers a call that waits for a pool whose Deployment is gone", func() {
		app := Deploy(NewNamespace("lost-pool"), "hello", Pooled(""), NodeSaying("hi", 0))
		inNamespace := client.InNamespace(app.Namespace)
		Eventually(app.Pods).Should(HaveLen(1))
		Expect(K8s.DeleteAllOf(Ctx, &appsv1.Deployment{}, inNamespace)).To(Succeed())
		Eventually(func() []appsv1.ReplicaSet { return List(&appsv1.ReplicaSetList{}, inNamespace).Items }).Should(BeEmpty())
		taken := app.Pods()[0]
		Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, inNamespace)).To(Succeed())
		WaitGone(&taken)

		Expect(app.Call()).To(Say("hi"))
	})

	It("keeps its pod through a crash, and starts a revision with as many as it has, within its cap", Label("extended"), func() {
		namespace := NewNamespace("capped")
		podsByFunction := countPodsEverTaken(namespace)
		app := Deploy(namespace, "hello", UnrulyNode, Pooled("10s"), Timeout("2s"), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling.MaxReplicas = new(int32(3))
		})
		Expect(app.Do("spin")).To(HaveField("Status", http.StatusGatewayTimeout))
		recoverFrom(app, exiting)
		expectWarning(app, exiting.reason, exiting.message)

		// A new pod that shares two cores with other specs' builds can take over 2 s for 30 calls at once.
		first := app.Edit(NodeSaying("v2", 50*time.Millisecond), Timeout("60s")).WaitReady().Stable.FunctionName
		Eventually(podsOfFunction).WithArguments(namespace, first).Should(BeEmpty())
		before := podsByFunction()[first]
		traffic := app.StartTraffic(30, gentlePause)
		Eventually(podsOfFunction).WithArguments(namespace, first).Should(HaveLen(3))
		second := app.Edit(NodeSaying("v3", 50*time.Millisecond)).WaitReady().Stable.FunctionName

		Expect(traffic.Next(60)).To(HaveEach(Say("v3")))
		traffic.ExpectNoLoss()
		Expect(podsByFunction()).To(And(HaveKeyWithValue(first, before+3), HaveKeyWithValue(second, 3)))
	})
})

var _ = Describe("A Dedicated app", Label("scaling"), func() {
	It("with minReplicas 0 gives up its pod when idle, stays Ready, and answers the next call", func() {
		app := Deploy(NewNamespace("zero"), "hello", PythonSaying("awake", 0), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling = &v1alpha1.Scaling{MinReplicas: new(int32(0)), MaxReplicas: new(int32(3)), IdleTimeout: "10s"}
		})
		Eventually(app.Pods).Should(BeEmpty())

		Expect(app.Status()).To(HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue))
		Expect(app.Call()).To(Say("awake"))
	})

	It("runs where its pod settings say, and waits while no node matches", func() {
		placed := func(os v1alpha1.LabelValue) Option {
			return func(spec *v1alpha1.FunctionAppSpec) {
				spec.Pod = &v1alpha1.PodSettings{
					NodeSelector:     map[string]v1alpha1.LabelValue{corev1.LabelOSStable: os},
					Tolerations:      []v1alpha1.Toleration{{Key: "example.com/batch", Operator: corev1.TolerationOpExists}},
					Annotations:      map[string]v1alpha1.AnnotationValue{"example.com/team": "a"},
					ImagePullSecrets: []v1alpha1.PullSecret{{Name: "registry"}},
				}
			}
		}
		app := NewApp(NewNamespace("placed"), "hello", PythonSaying("hi", 0), placed("plan9"))
		app.WaitReason(v1alpha1.ReasonUnschedulable)

		app.Edit(placed("linux")).WaitReady()

		Expect(app.Pods()).To(ConsistOf(And(
			HaveField("Annotations", HaveKeyWithValue("example.com/team", "a")),
			HaveField("Spec.NodeSelector", HaveKeyWithValue(corev1.LabelOSStable, "linux")),
			HaveField("Spec.Tolerations", ContainElement(HaveField("Key", "example.com/batch"))),
			HaveField("Spec.ImagePullSecrets", ConsistOf(HaveField("Name", "registry"))))))
	})
})

// podsOfFunction also returns those that are stopping.
func podsOfFunction(namespace, function string) []corev1.Pod {
	return List(&corev1.PodList{}, client.InNamespace(namespace), client.MatchingLabels{fissionv1.FUNCTION_NAME: function}).Items
}

// countPodsEverTaken watches a namespace, and says how many pods each Function has had in all.
func countPodsEverTaken(namespace string) func() map[string]int {
	GinkgoHelper()
	changes, err := K8s.Watch(Ctx, &corev1.PodList{}, client.InNamespace(namespace), client.HasLabels{fissionv1.FUNCTION_NAME},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(changes.Stop)
	var mutex sync.Mutex
	seen, counts := sets.New[string](), map[string]int{}
	go func() {
		for change := range changes.ResultChan() {
			if pod, ok := change.Object.(*corev1.Pod); ok && !seen.Has(pod.Name) {
				seen.Insert(pod.Name)
				mutex.Lock()
				counts[pod.Labels[fissionv1.FUNCTION_NAME]]++
				mutex.Unlock()
			}
		}
	}()
	return func() map[string]int {
		mutex.Lock()
		defer mutex.Unlock()
		return maps.Clone(counts)
	}
}

var _ = It("A Pooled revision that loses its traffic outlasts the calls that wait for its pod", Label("pooled", "extended"), func() {
	app := Deploy(NewNamespace("waiting"), "hello", NodeSaying("v1", 0), Pooled(""))
	candidate := app.Edit(NodeSaying("v2", 0), CanaryWeight(50), Unjudged).WaitReason(v1alpha1.ReasonCanaryHeld).Candidate
	traffic := app.StartTraffic(4, gentlePause)
	deletePods := func(labels client.MatchingLabels) {
		Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, client.InNamespace(app.Namespace), labels)).To(Succeed())
	}
	keepPoolEmpty := func(length time.Duration) {
		for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(700 * time.Millisecond) {
			deletePods(client.MatchingLabels{"managed": "true"})
		}
	}

	keepPoolEmpty(time.Second)
	deletePods(client.MatchingLabels{v1alpha1.InstanceLabel: candidate.FunctionName})
	keepPoolEmpty(2 * time.Second)
	Kubectl("fnapp", "abort", app.Name, "--namespace="+app.Namespace)
	keepPoolEmpty(4 * time.Second)

	app.WaitFor(HaveField("Instances", HaveLen(1)))
	traffic.ExpectNoLoss()
})

package soak

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// disruption shuts something down gracefully.
type disruption struct {
	name string
	// strike returns as soon as apps can be changed again.
	strike func(*soak) (awaitRecovery func())
}

var sparingTheOperator = []disruption{
	{"executor deleted", deleteExecutor},
	{"router deleted", func(s *soak) func() { return s.deletePodOf(FissionNamespace, "router") }},
	{"function pods deleted", deleteFunctionPods},
}

// endingTheOperator includes the API server's restart, since an operator that cannot renew its lease exits.
func endingTheOperator() []disruption {
	disruptions := []disruption{
		{"operator deleted", func(s *soak) func() { return s.deletePodOf(OperatorNamespace, "functionapp-operator") }},
		{"operator scaled to zero", stopOperator},
	}
	if os.Getenv("FUNCTIONAPP_CLUSTER_DIR") != "" {
		disruptions = append(disruptions, disruption{"API server restarted", restartAPIServer})
	}
	return disruptions
}

func stopOperator(s *soak) func() {
	StopOperator()
	return func() {
		for _, a := range s.apps {
			a.traffic.Next(2 * clientsPerApp)
		}
		StartOperator()
	}
}

// deleteExecutor also waits for the steady apps' pods, which a new executor may roll as it adopts them.
// It does that only after it is ready, and the next disruption must not strike in the middle of it.
func deleteExecutor(s *soak) func() {
	var deployments []appsv1.Deployment
	for _, a := range s.apps {
		if a.steady {
			own := List(&appsv1.DeploymentList{}, client.InNamespace(a.Namespace),
				client.MatchingLabels{v1alpha1.AppLabel: a.Name, fissionv1.EXECUTOR_TYPE: string(fissionv1.ExecutorTypeNewdeploy)}).Items
			Expect(own).To(HaveLen(1), "of %s", a.Name)
			deployments = append(deployments, own[0])
		}
	}
	awaitExecutor := s.deletePodOf(FissionNamespace, "executor")
	return func() {
		awaitExecutor()
		for i := range deployments {
			deployment := &deployments[i]
			oldExecutor := deployment.Annotations[fissionv1.EXECUTOR_INSTANCEID_LABEL]
			Eventually(func() (string, error) {
				err := K8s.Get(Ctx, client.ObjectKeyFromObject(deployment), deployment)
				return deployment.Annotations[fissionv1.EXECUTOR_INSTANCEID_LABEL], err
			}).ShouldNot(Equal(oldExecutor), "the new executor should adopt %s", deployment.Name)
			awaitPods(deployment)
		}
	}
}

// deleteFunctionPods takes one serving pod from each app, also if it has no other.
func deleteFunctionPods(s *soak) func() {
	var deleted []corev1.Pod
	for _, a := range s.apps {
		var serving []corev1.Pod
		Eventually(func() []corev1.Pod {
			instances := a.Status().Instances
			serving = slices.DeleteFunc(a.Pods(), func(pod corev1.Pod) bool {
				return !slices.ContainsFunc(instances, func(instance v1alpha1.Instance) bool {
					return instance.Name == pod.Labels[v1alpha1.InstanceLabel] && instance.State == v1alpha1.InstanceServing
				})
			})
			return serving
		}).ShouldNot(BeEmpty(), "%s should have a pod", a.Name)
		deleted = append(deleted, s.deleteOne(serving))
	}
	return func() {
		for i := range deleted {
			WaitGone(&deleted[i])
		}
	}
}

func (s *soak) deletePodOf(namespace, name string) func() {
	deployment := &appsv1.Deployment{ObjectMeta: Named(namespace, name)}
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(deployment), deployment)).To(Succeed())
	s.deleteOne(podsOf(deployment))
	return func() { awaitPods(deployment) }
}

func (s *soak) deleteOne(pods []corev1.Pod) corev1.Pod {
	// IntN may draw more than once, and the number of pods must not sway the draws that follow.
	pod := pods[s.random.Int()%len(pods)]
	Expect(client.IgnoreNotFound(K8s.Delete(Ctx, &pod))).To(Succeed())
	return pod
}

func podsOf(deployment *appsv1.Deployment) []corev1.Pod {
	return List(&corev1.PodList{}, client.InNamespace(deployment.Namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)).Items
}

// awaitPods waits until a Deployment has rolled out, its pods are ready, and none is stopping.
func awaitPods(deployment *appsv1.Deployment) {
	GinkgoHelper()
	Kubectl("rollout", "status", "deployment/"+deployment.Name, "--namespace="+deployment.Namespace)
	Eventually(podsOf).WithArguments(deployment).Should(And(HaveLen(int(*deployment.Spec.Replicas)), HaveEach(BeReadyPod())))
}

// restartAPIServer asks the local cluster's node, in the way that hack/cluster/machine/control-plane.sh describes.
func restartAPIServer(*soak) func() {
	before, err := apiServerStart()
	Expect(err).NotTo(HaveOccurred())
	Expect(before).NotTo(BeEmpty())
	pipe, err := os.OpenFile(filepath.Join(os.Getenv("FUNCTIONAPP_CLUSTER_DIR"), "node", "kube-apiserver.restart"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	Expect(err).NotTo(HaveOccurred(), "the node takes no request to restart; run make cluster-down cluster-up")
	Expect(pipe.WriteString("\n")).Error().NotTo(HaveOccurred())
	Expect(pipe.Close()).To(Succeed())

	Eventually(apiServerStart).WithPolling(time.Second).Should(And(Not(BeEmpty()), Not(Equal(before))))
	Eventually(TryKubectl).WithArguments("", "get", "--raw=/readyz").Should(WithTransform(strings.TrimSpace, Equal("ok")))
	return func() {}
}

func apiServerStart() (string, error) {
	metrics, err := TryKubectl("", "get", "--raw=/metrics/slis")
	return regexp.MustCompile(`(?m)^process_start_time_seconds .*`).FindString(metrics), err
}

package harness

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Where the operator and Fission are installed.
const (
	OperatorNamespace = "functionapp-system"
	FissionNamespace  = "fission"

	operatorName = "functionapp-operator"
	nameLabel    = "app.kubernetes.io/name"
)

// SetOperatorFlags restarts the operator with these flags after those it has,
// until the spec ends. It may be called again. The spec must be Serial.
func SetOperatorFlags(flags ...string) {
	GinkgoHelper()
	changeOperator(func(spec *appsv1.DeploymentSpec) {
		manager := &spec.Template.Spec.Containers[0]
		manager.Args = slices.Concat(manager.Args, flags)
	})
}

// StopOperator stops the operator until StartOperator or the end of the spec, which must be Serial.
func StopOperator() {
	GinkgoHelper()
	changeOperator(func(spec *appsv1.DeploymentSpec) { spec.Replicas = new(int32(0)) })
}

// StartOperator returns once the operator leads again.
func StartOperator() {
	GinkgoHelper()
	changeOperator(func(spec *appsv1.DeploymentSpec) { spec.Replicas = new(int32(1)) })
}

// RestartOperator replaces the operator's process. The spec must be Serial.
func RestartOperator() {
	GinkgoHelper()
	StopOperator()
	StartOperator()
}

// RestoreOperator undoes the spec's changes to the operator before the spec ends.
func RestoreOperator() {
	GinkgoHelper()
	changeOperator(func(spec *appsv1.DeploymentSpec) { operatorOriginal.DeepCopyInto(spec) })
}

// OperatorPods returns the operator's pods, also those that are stopping.
func OperatorPods() []corev1.Pod {
	GinkgoHelper()
	return List(&corev1.PodList{}, client.InNamespace(OperatorNamespace), client.MatchingLabels{nameLabel: operatorName}).Items
}

// OperatorLog returns all that the running operator has logged.
func OperatorLog() string {
	log, _ := TryKubectl("", "logs", "--namespace="+OperatorNamespace, "--selector="+nameLabel+"="+operatorName, "--tail=-1")
	return log
}

// operatorOriginal is set while a spec has changed the operator.
var operatorOriginal *appsv1.DeploymentSpec

func changeOperator(change func(*appsv1.DeploymentSpec)) {
	GinkgoHelper()
	Expect(CurrentSpecReport().IsSerial).To(BeTrue(), "a spec that disturbs the operator must be Serial")
	deployment := &appsv1.Deployment{ObjectMeta: Named(OperatorNamespace, operatorName)}
	if operatorOriginal == nil {
		Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(deployment), deployment)).To(Succeed())
		operatorOriginal = deployment.Spec.DeepCopy()
		DeferCleanup(func() {
			defer func() { operatorOriginal = nil }()
			RestoreOperator()
		})
	}
	Update(deployment, func() { change(&deployment.Spec) })
	Kubectl("rollout", "status", "deployment/"+operatorName, "--namespace="+OperatorNamespace)
	waitForLeader(int(*deployment.Spec.Replicas))
}

func waitForLeader(replicas int) {
	GinkgoHelper()
	Eventually(OperatorPods).Should(HaveLen(replicas))
	if replicas == 0 {
		return
	}
	var leads []OmegaMatcher
	for _, pod := range OperatorPods() {
		leads = append(leads, HaveField("Spec.HolderIdentity", HaveValue(HavePrefix(pod.Name))))
	}
	Eventually(func() []coordinationv1.Lease {
		return List(&coordinationv1.LeaseList{}, client.InNamespace(OperatorNamespace)).Items
	}).Should(ContainElement(Or(leads...)))
}

package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/fission/doctor"
)

func TestDoctorLooksWhereTheOperatorDoesAndPrintsTheCure(t *testing.T) {
	operator := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "ops", Name: "operator", Labels: fission.OperatorLabels}}
	operator.Spec.Template.Spec.Containers = []corev1.Container{{Args: []string{"--leader-elect", "--fission-namespace", "faas"}}}
	operator.Status.AvailableReplicas = 2
	executor := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "faas", Name: "executor", Labels: map[string]string{"svc": "executor"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Image: "fission-bundle:v1.27.0"}}},
	}
	denyAll := func(namespace string) client.Object {
		return &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "deny"}}
	}
	unpulled := func(name, container string) client.Object {
		failure := fission.PodBlocker(&corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Name: container, Image: "private/" + name, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}},
		}}}})
		app := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name}}
		app.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionUpToDate, Reason: failure.Reason, Message: failure.Message}}
		return app
	}
	withCluster(t, []client.Object{
		operator, executor, hello(), denyAll("team"), denyAll("no-apps"), unpulled("other", "runtime"), unpulled("unguarded", fission.GuardName),
	}, func(term *terminal) {
		term.Expect(term.run("doctor")).To(Equal(exitFailure))
		term.Expect(term.stdout()).To(And(
			MatchRegexp(`OK +operator +The operator has 2 ready pods in namespace ops`),
			MatchRegexp(`Failed +adoption .*\n +Cure: .*executor.adoptExistingResources=true`),
			MatchRegexp(`Failed +networkPolicy +NetworkPolicy team/deny .*\n +Cure: .* of namespace ops to port 8888\n`),
			Not(ContainSubstring("no-apps")),
			MatchRegexp(`Failed +guardImage +Apps such as team/unguarded .* image private/unguarded .*\n +Cure: .*--guard-pull-secret`),
			HaveSuffix("26 checks: 8 failed, 5 warnings, 7 unknown\n"),
		))

		term.Expect(term.run("doctor --fission-namespace elsewhere -o yaml")).To(Equal(exitFailure))
		term.Expect(term.stdout()).To(ContainSubstring("message: Namespace elsewhere has no pod of Fission's executor"))
	})
}

func TestDoctorWarnsOfAPullSecretThatOnlyTheOperatorHas(t *testing.T) {
	for flag, want := range map[string]doctor.Result{
		"--leader-elect": doctor.Warning, "--guard-pull-secret=registry": doctor.OK, "--guard-image=public/operator:1": doctor.OK,
	} {
		operator := &appsv1.Deployment{Status: appsv1.DeploymentStatus{AvailableReplicas: 1}}
		operator.Spec.Template.Spec = corev1.PodSpec{
			ImagePullSecrets: []corev1.LocalObjectReference{{Name: "registry"}}, Containers: []corev1.Container{{Args: []string{flag}}},
		}
		NewWithT(t).Expect(checkOperator(operator, nil).Result).To(Equal(want), flag)
	}
}

package doctor

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/fission"
)

// checkReady gives a component with no ready pod the result ifDown. One is enough, since a standby is never ready.
func (i Installation) checkReady(component string, ifDown Result, effect string) Finding {
	pods := i.podsOf(component)
	if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return fission.PodReady(&pod) }) {
		return ok("Fission's %s has a ready pod", component)
	}
	message := fmt.Sprintf("Fission's %s has no ready pod, so %s", component, effect)
	if len(pods) > 0 {
		// The same pod is named each time, so that the operator does not log the same trouble again.
		pod := slices.MinFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
		message += fmt.Sprintf(". Pod %s %s", pod.Name, whyUnready(&pod))
	}
	return Finding{
		Result: ifDown, Message: message,
		Cure: fmt.Sprintf("Find out why with: kubectl describe deployments,daemonsets,pods --namespace %s --selector svc=%s", i.Fission, component),
	}
}

// whyUnready completes "the pod ...".
func whyUnready(pod *corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return "has no node: " + condition.Message
		}
	}
	for _, status := range pod.Status.ContainerStatuses {
		if waiting := status.State.Waiting; waiting != nil {
			return "waits with the reason " + waiting.Reason
		}
	}
	if pod.Status.Phase == corev1.PodPending {
		return "is Pending"
	}
	return "fails its readiness probe, or its node is down"
}

func (i Installation) checkTenantController() Finding {
	for _, pod := range slices.Concat(i.podsOf(executor), i.podsOf(router)) {
		if containerOf(&pod, pod.Labels["svc"]).tenancy() != fission.TenancyStatic {
			return i.checkReady(tenantController, Failed, "apps cannot start in a new namespace")
		}
	}
	return ok("Static tenancy needs no tenant controller")
}

// checkOtherTriggers looks at the components that only a user's own triggers need. Each may be absent.
func (i Installation) checkOtherTriggers() Finding {
	for _, component := range []string{"kubewatcher", "mqtrigger", "mqtrigger-keda"} {
		if finding := i.checkReady(component, Warning, "its triggers are not served"); finding.Result != OK && len(i.podsOf(component)) > 0 {
			return finding
		}
	}
	return ok("No controller of watch or queue triggers is waiting for a pod")
}

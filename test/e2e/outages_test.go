package e2e

import (
	"fmt"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = Describe("An outage of Fission's storage", Serial, Label("outages", "extended"), func() {
	// The output is too large for a literal, so pods get it from the storage service.
	built := buildCommand("head -c 1048576 /dev/urandom > blob")
	deletePods := func(app App) {
		GinkgoHelper()
		Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, client.InNamespace(app.Namespace),
			client.MatchingLabels{v1alpha1.AppLabel: app.Name}, client.GracePeriodSeconds(1))).To(Succeed())
	}
	expectServing := func(app App, answer string) {
		GinkgoHelper()
		app.WaitReady()
		Eventually(app.Call).Should(Say(answer))
		Expect(app.Events()).NotTo(ContainElement(HaveField("Reason", BeElementOf("RuntimeExit", v1alpha1.ReasonLoadFailed))))
	}

	It("is named, rejects no update, and heals", func() {
		namespace := NewNamespace("outage")
		serving := Deploy(namespace, "serving", PythonSaying("hi", 0), built)
		Create(&corev1.ConfigMap{
			ObjectMeta: Named(namespace, "large"),
			Data:       map[string]string{"main.py": `def main(): return "large"`},
			BinaryData: map[string][]byte{"model.bin": []byte(archives.Noise(300_000))},
		})
		large := FromConfigMap("python", "large")
		updated := Deploy(namespace, "updated", PythonSaying("v1", 0))
		pooled := Deploy(namespace, "pooled", large, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling = &v1alpha1.Scaling{Mode: v1alpha1.ScalingPooled}
		})

		By("holding an update, with its Package written, until a node has a label")
		gate := "functionapp.dev/" + namespace
		updated.Edit(large, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Pod = &v1alpha1.PodSettings{NodeSelector: map[string]v1alpha1.LabelValue{gate: "open"}}
		}).WaitReason(v1alpha1.ReasonUnschedulable)
		reconnect := disconnectStorage(serving)
		DeferCleanup(func() { Kubectl("label", "nodes", "--all", gate+"-") })
		Kubectl("label", "nodes", "--all", gate+"=open")

		deletePods(pooled)
		calls := load.Start(load.Request{URL: pooled.URL()}, load.Options{Clients: 1, Pause: time.Second})
		DeferCleanup(func() { calls.Stop() })
		deletePods(serving)
		timed("from a pod's deletion until status names storage", func() { serving.WaitReason(v1alpha1.ReasonStorageUnavailable) })
		updated.WaitReason(v1alpha1.ReasonStorageUnavailable)
		Expect(updated.Call()).To(Say("v1"))
		timed("then until the pooled app's does", func() { pooled.WaitReason(v1alpha1.ReasonStorageUnavailable) })

		reconnect()
		timed("from storage's return until the app serves", func() { expectServing(serving, "hi") })
		timed("then until the update serves", func() { expectServing(updated, "large") })
		timed("then until the pooled app serves", func() { expectServing(pooled, "large") })
	})

	It("heals after the service was scaled to 0, which without a volume loses the archives", func() {
		app := Deploy(NewNamespace("outage"), "built", PythonSaying("hi", 0), built)
		restore := stopFissionPart("storagesvc")
		deletePods(app)
		timed("from a pod's deletion until status names storage", func() { app.WaitReason(v1alpha1.ReasonStorageUnavailable) })

		restore()
		timed("from storage's return until the app serves", func() { expectServing(app, "hi") })
	})
})

var _ = Describe("An outage of Fission's executor", Serial, Label("outages"), func() {
	It("is named in status for as long as it lasts", func() {
		app := Deploy(NewNamespace("outage"), "hello", PythonSaying("hi", 0))
		restore := stopFissionPart("executor")
		Expect(app.WaitReason(v1alpha1.ReasonExecutorUnavailable)).To(HaveCondition(v1alpha1.ConditionServing, metav1.ConditionFalse))

		restore()
		timed("from the executor's return until the app is Ready", func() { app.WaitReady() })
		Eventually(app.Call).Should(Say("hi"))
	})
})

// timed reports how long a step took, and judges nothing.
func timed(name string, step func()) {
	GinkgoHelper()
	began := time.Now()
	step()
	AddReportEntry(name, time.Since(began).Round(100*time.Millisecond))
}

// stopFissionPart scales one of Fission's Deployments to 0, until restore is first called or the spec ends.
func stopFissionPart(name string) (restore func()) {
	GinkgoHelper()
	deployment := &appsv1.Deployment{ObjectMeta: Named(FissionNamespace, name)}
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(deployment), deployment)).To(Succeed())
	scale := func(replicas int32) {
		Kubectl("scale", "deployment", name, "--namespace="+FissionNamespace, fmt.Sprint("--replicas=", replicas))
	}
	restore = sync.OnceFunc(func() {
		scale(*deployment.Spec.Replicas)
		Kubectl("rollout", "status", "deployment", name, "--namespace="+FissionNamespace)
	})
	DeferCleanup(restore)
	scale(0)
	Eventually(func() []corev1.Pod {
		return List(&corev1.PodList{}, client.InNamespace(FissionNamespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)).Items
	}).Should(BeEmpty())
	return restore
}

// disconnectStorage takes the storage service's endpoints away, and returns once a Python app's pod cannot reach it.
func disconnectStorage(witness App) (reconnect func()) {
	GinkgoHelper()
	service := &corev1.Service{ObjectMeta: Named(FissionNamespace, "storagesvc")}
	reconnect = func() { Update(service, func() { delete(service.Spec.Selector, "disconnected") }) }
	DeferCleanup(reconnect)
	Update(service, func() { service.Spec.Selector["disconnected"] = "true" })
	connect := fmt.Sprintf("import socket; s = socket.socket(); s.settimeout(2); print('errno', s.connect_ex((%q, 80)))", service.Spec.ClusterIP)
	Eventually(func() string {
		return Kubectl("exec", "--namespace="+witness.Namespace, witness.Pods()[0].Name, "--", "python3", "-c", connect)
	}).Should(MatchRegexp(`errno [1-9]`))
	return reconnect
}

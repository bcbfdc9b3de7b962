package full

import (
	"net"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	. "functionapp.dev/operator/test/harness"
)

// dialer says whether it can connect to the address in the request's body.
var dialer = Python(`import socket
from flask import request

def main():
    host, port = request.get_data(as_text=True).split(":")
    try:
        socket.create_connection((host, int(port)), timeout=2).close()
    except OSError:
        return "blocked"
    return "connected"
`)

// startHeldBuild creates an app whose build waits for a file, and returns its builder once that is ready.
func startHeldBuild(namespace string) (App, corev1.Pod) {
	GinkgoHelper()
	app := NewApp(namespace, "built", PythonSaying("built", 0), Settings("build: {command: 'until [ -e /tmp/go-on ]; do sleep 1; done'}"))
	var builder corev1.Pod
	Eventually(func() []corev1.Pod {
		return List(&corev1.PodList{}, client.InNamespace(namespace), client.MatchingLabels{fission.BuilderOwnerLabel: fission.BuilderOwner}).Items
	}).Should(ContainElement(BeReadyPod(), &builder))
	return app, builder
}

var _ = It("With policies enforced, a tenant reaches no other tenant's pods and no builder, while deploys, builds and calls work", Label("policy"), func() {
	ours, theirs := NewTenant("ours", v1alpha1.FunctionTenantSpec{}).WaitReady().Name, NewTenant("theirs", v1alpha1.FunctionTenantSpec{}).WaitReady().Name
	plain := NewNamespace("plain")
	caller, plainCaller := Deploy(ours, "dialer", dialer, Concurrency(4)), Deploy(plain, "dialer", dialer)
	neighbour := Deploy(ours, "hello", PythonSaying("hi", 0))
	// Its two pods are on different nodes, so one shares the caller's.
	other := Deploy(theirs, "hello", PythonSaying("v1", 0), Replicas(2), Settings("checks: [{}]"))
	pooled := Deploy(theirs, "pooled", PythonSaying("hi", 0), Pooled(""))
	dial := func(from App, pod corev1.Pod, port string) string {
		return from.Post(net.JoinHostPort(pod.Status.PodIP, port)).Body
	}

	Expect(dial(caller, neighbour.Pods()[0], "8888")).To(Equal("connected"))
	Expect(dial(caller, plainCaller.Pods()[0], "8888")).To(Equal("connected"))
	Expect(nodesOf(other.Pods())).To(ConsistOf(Workers))
	Eventually(pooled.Pods).ShouldNot(BeEmpty())
	for _, pod := range append(other.Pods(), pooled.Pods()...) {
		for _, port := range []string{"8888", "8000"} {
			Expect(dial(caller, pod, port)).To(Equal("blocked"), "%s:%s", pod.Name, port)
		}
	}

	for _, namespace := range []string{ours, theirs, plain} {
		built, builder := startHeldBuild(namespace)
		for _, from := range []App{caller, plainCaller} {
			for _, port := range []string{"8001", "8000"} {
				Expect(dial(from, builder, port)).To(Equal("blocked"), "from %s to the builder in %s, on %s", from.Namespace, namespace, port)
			}
		}
		Kubectl("exec", "--namespace="+namespace, builder.Name, "--", "touch", "/tmp/go-on")
		built.WaitReady()
		Expect(built.Call()).To(Say("built"))
	}

	traffic := other.StartTraffic(4, 50*time.Millisecond)
	other.Edit(PythonSaying("v2", 0)).WaitReady()
	Expect(traffic.Next(20)).To(HaveEach(Say("v2")))
	traffic.ExpectNoLoss()
	Expect(pooled.Call()).To(Say("hi"))
})

var _ = It("An app's pods on both nodes share a claim, across an update", Label("volumes"), func() {
	namespace := NewNamespace("claim")
	directory := NewSharedClaim(namespace, "data")
	app := Deploy(namespace, "hello", Replicas(2), Python(`import os

open("/data/" + os.environ["NODE"], "w").close()

def main():
    return " ".join(sorted(os.listdir("/data")))
`), Settings(`
env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], volumeMounts: [{name: data, mountPath: /data}]}
`))
	Expect(os.WriteFile(filepath.Join(directory, "kept"), nil, 0o600)).To(Succeed())

	app.Edit(Version("2")).WaitReady()

	Expect(app.Sample(20)).To(HaveEach(Say("kept worker-1 worker-2")))
})

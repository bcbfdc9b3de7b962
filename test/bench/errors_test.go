package bench

import (
	"fmt"
	"sync/atomic"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// countWrites counts the changes to an app from now on.
func countWrites(app App) func() int64 {
	GinkgoHelper()
	changes, err := K8s.Watch(Ctx, &v1alpha1.FunctionAppList{}, client.InNamespace(app.Namespace), client.MatchingFields{"metadata.name": app.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: app.Get().ResourceVersion}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(changes.Stop)
	var writes atomic.Int64
	go func() {
		for change := range changes.ResultChan() {
			if change.Type == watch.Modified {
				writes.Add(1)
			}
		}
	}()
	return writes.Load
}

var _ = Describe("Errors", Label("errors"), func() {
	It("reach status", func() {
		app := Deploy(NewNamespace("errors"), "hello", Python("from flask import request\n\ndef main():\n    raise type(request.args['type'], (Exception,), {})()\n"))
		var took figures.Samples
		for round := range 5 {
			kind := fmt.Sprint("Error", round)
			dephase()
			took = append(took, timed(func() {
				Call(load.Request{URL: app.URL() + "?type=" + kind})
				app.WaitFor(HaveField("Errors", ContainElement(HaveField("Type", kind))))
			}))
		}
		figures.RecordUnder("From a call that raises until status names the exception", took, 5*time.Second)
	})

	It("cost few writes and no memory in a flood", func() {
		namespace := NewNamespace("flood")
		app := Deploy(namespace, "failing", Node("let calls = 0;\nmodule.exports = async () => { throw new Error(`order ${calls++} is broken`); };"),
			Settings("resources: {limits: {cpu: 2}}"))
		healthy := Deploy(namespace, "healthy", NodeSaying("hi", 0))
		flood := func(length time.Duration) int {
			return len(load.Start(load.Request{URL: app.URL()}, load.Options{Clients: 20, Pause: 5 * time.Millisecond, For: length}).Wait().Failed())
		}
		pod := app.Pods()[0]
		resident := func() float64 {
			return mebibytes(Kubectl("exec", "--namespace="+namespace, pod.Name, "--container="+pod.Labels[fissionv1.ENVIRONMENT_NAME], "--", "cat", "/proc/1/status"), "VmRSS")
		}
		flood(20 * time.Second)
		before, writes, healthyWrites, traffic := resident(), countWrites(app), countWrites(healthy), healthy.StartTraffic(1, 100*time.Millisecond)

		const seconds = 70
		failed := flood(seconds * time.Second)

		after, rate := resident(), failed/seconds
		Expect(app.Status().Errors).To(HaveLen(1))
		figures.Record(fmt.Sprintf("Status writes in %d s, for an app that fails each call with another message", seconds),
			fmt.Sprintf("%d, at %d calls/s", writes(), rate), "at most 7, at 1,000 calls/s", writes() <= seconds/10 && rate >= 1000)
		figures.Record(fmt.Sprintf("Its guard's resident memory, before and after those %d calls", failed), fmt.Sprintf("%.1f and %.1f MiB", before, after),
			"no growth, within 1 MiB", after < before+1)
		figures.Record("Writes to a healthy app meanwhile", fmt.Sprintf("%d, in %d calls", healthyWrites(), len(traffic.ExpectNoLoss())), "0", healthyWrites() == 0)
	})

	It("are looked for by a mirror that costs callers little", func() {
		namespace := NewNamespace("mirror")
		plain, mirrored := Deploy(namespace, "plain", PythonSaying("v1", 0)), Deploy(namespace, "mirrored", PythonSaying("v1", 0))
		mirrored.Edit(PythonSaying("v2", 0), Settings("canary: {mirror: {calls: 1000000, timeout: 1h}}")).WaitReason(v1alpha1.ReasonMirroring)
		var without, with figures.Samples
		sample := func(app App, into *figures.Samples) func() {
			return func() {
				for _, answer := range load.Start(load.Request{URL: app.URL()}, load.Options{Calls: 50, Pause: 10 * time.Millisecond}).Wait() {
					Expect(answer).To(Say("v1"))
					*into = append(*into, answer.Took)
				}
			}
		}
		for range 30 {
			inRandomOrder(sample(plain, &without), sample(mirrored, &with))
		}
		mirrored.WaitFor(HaveField("Mirror.Calls", BeNumerically(">=", len(with)*9/10)))
		ratio := float64(with.Median()) / float64(without.Median())
		figures.Record(fmt.Sprintf("Stable's median latency with a mirror and without, over %d calls each", len(with)),
			fmt.Sprintf("%.2f and %.2f ms: %.2f×", with.Median().Seconds()*1000, without.Median().Seconds()*1000, ratio), "at most 1.1×", ratio <= 1.1)
	})
})

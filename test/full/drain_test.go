package full

import (
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// slowToLoad makes the time without a pod long enough that calls would fail.
func slowToLoad(text string) Option {
	return Python(fmt.Sprintf("import time\n\ntime.sleep(20)\n\ndef main():\n    return %q\n", text))
}

// fleet is one app of each kind that a node's end must be shown with, by what it is.
type fleet map[string]App

const canaryApp = "a canary under way"

func deployFleet() fleet {
	GinkgoHelper()
	namespace := NewNamespace("nodes")
	apps := fleet{
		"an app of one pod":  NewApp(namespace, "one", slowToLoad("hi")),
		"an app of two pods": NewApp(namespace, "two", slowToLoad("hi"), Replicas(2)),
		"a Pooled app":       NewApp(namespace, "pooled", PythonSaying("hi", 0), Pooled("")),
		canaryApp:            Deploy(namespace, "canary", PythonSaying("v1", 0)).Edit(PythonSaying("v2", 0), CanaryWeight(30)),
	}
	for _, app := range apps {
		app.WaitReady()
	}
	return apps
}

func (f fleet) startTraffic() map[string]Traffic {
	GinkgoHelper()
	traffic := map[string]Traffic{}
	for kind, app := range f {
		traffic[kind] = app.StartLoad(load.Options{Clients: 3, Pause: 80 * time.Millisecond, Reconnect: time.Second, For: 20 * time.Minute})
	}
	return traffic
}

func nodesOf(pods []corev1.Pod) (nodes []string) {
	for _, pod := range pods {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	return nodes
}

func podsOn(node string) []corev1.Pod {
	return List(&corev1.PodList{}, client.MatchingFields{"spec.nodeName": node}).Items
}

// drain returns how long kubectl drain took, and opens the node again.
func drain(node string) time.Duration {
	GinkgoHelper()
	DeferCleanup(func() { Kubectl("uncordon", node) })
	began := time.Now()
	output, err := TryKubectlFor(5*time.Minute, "", "drain", node, "--ignore-daemonsets", "--delete-emptydir-data")
	took := time.Since(began)
	Expect(err).NotTo(HaveOccurred(), output)
	Expect(podsOn(node)).To(BeEmpty())
	Kubectl("uncordon", node)
	return took
}

var _ = Describe("Under load", Label("nodes"), Serial, func() {
	It("a drain of each node in turn loses no call", Label("drain"), func() {
		apps := deployFleet()
		Expect(nodesOf(apps["an app of two pods"].Pods())).To(ConsistOf(Workers))
		candidate := apps[canaryApp].Status().Candidate.Revision
		traffic := apps.startTraffic()

		// The second node has every pod by its turn: Fission's, the operator's and the apps'.
		for i, node := range Workers {
			pods := len(podsOn(node))
			figures.Report(fmt.Sprintf("The drain of node %d, with %d pods", i+1, pods), drain(node).Round(time.Second))
		}

		calls := func() (total int) {
			for _, run := range traffic {
				total += len(run.Answers())
			}
			return total
		}
		Eventually(calls).WithTimeout(5 * time.Minute).Should(BeNumerically(">=", 20_000))
		var all load.Answers
		for kind, run := range traffic {
			run.Next(50)
			answers := run.Stop()
			GinkgoWriter.Printf("%s: %d calls; failed: %s\n", kind, len(answers), answers.Failed().GomegaString())
			all = append(all, answers...)
		}
		figures.Record("Calls lost in both drains", fmt.Sprintf("%d of %d", len(all.Failed()), len(all)), "0 of 20,000", len(all.Failed()) == 0)
		figures.Report("The slowest of those calls", slices.MaxFunc(all, func(a, b load.Answer) int { return int(a.Took - b.Took) }).Took.Round(100*time.Millisecond))
		Expect(all.Failed()).To(BeEmpty())
		Expect(apps[canaryApp].WaitReason(v1alpha1.ReasonCanaryHeld).Candidate).To(HaveField("Revision", candidate))
	})

	It("every app recovers from the death of a node", Label("kill"), func() {
		// This is the worst case: all of Fission, the operator and each single pod are on the node that dies.
		victim, survivor := Workers[0], Workers[1]
		drain(survivor)
		Kubectl("cordon", survivor)
		apps := deployFleet()
		Kubectl("uncordon", survivor)
		spreadOut(apps["an app of two pods"])
		traffic := apps.startTraffic()

		died := time.Now()
		KillNode(victim)

		for _, kind := range slices.Sorted(maps.Keys(apps)) {
			Eventually(func(g Gomega) {
				recent := traffic[kind].Answers().Since(time.Now().Add(-15 * time.Second))
				g.Expect(len(recent)).To(BeNumerically(">", 300))
				g.Expect(recent.Failed()).To(BeEmpty())
				g.Expect(nodesOf(apps[kind].Pods())).To(HaveEach(survivor))
			}).WithTimeout(10*time.Minute).WithPolling(time.Second).Should(Succeed(), kind)
		}
		for _, kind := range slices.Sorted(maps.Keys(apps)) {
			answers, recovered := traffic[kind].Stop().Since(died.Add(-time.Second)), died
			for _, answer := range answers {
				if end := answer.Start.Add(answer.Took); (!answer.OK() || answer.Took > time.Second) && end.After(recovered) {
					recovered = end
				}
			}
			figures.Report("A node dies, with "+kind, fmt.Sprintf("%d calls lost; the last failed or slow call ends after %.0f s", len(answers.Failed()), recovered.Sub(died).Seconds()))
		}
	})
})

// spreadOut lets one of an app's two pods, and one of each pair of Fission's, move to the node that has just been opened.
func spreadOut(app App) {
	GinkgoHelper()
	for _, pair := range [][]client.ListOption{
		app.Owned(),
		{client.InNamespace(FissionNamespace), client.MatchingLabels{"svc": "router"}},
	} {
		pods := func() []corev1.Pod { return List(&corev1.PodList{}, pair...).Items }
		Expect(K8s.Delete(Ctx, &pods()[0])).To(Succeed())
		Eventually(pods).Should(And(HaveEach(BeReadyPod()), WithTransform(nodesOf, ConsistOf(Workers))))
	}
}

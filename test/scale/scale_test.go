package scale

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
)

const (
	floodSize = 500

	maxCPUPerApp = 60 * time.Millisecond
	// maxMiB is the memory target of the first cluster. That of the second is the limit in the manifests.
	maxMiB = 200
)

var _ = Describe("The operator", Ordered, ContinueOnFailure, func() {
	// The second spec compares its time with the first one's.
	var first deployment

	It("runs many apps", Label("scale"), func() {
		c := startCluster("first")
		alone, updateWrites := c.updateAlone()
		first = c.deploy(*apps)
		Expect(first.complete()).To(BeTrue(), "only %d apps were Ready in time", first.ready)
		peak := c.operator.peakMiB()
		c.operator.profile("heap", "heap?gc=1")

		recordCPU(first)
		c.recordIdleAndRestart(*apps, peak, maxMiB)
		recordWrites("Writes for a first deploy", first.writes, *apps, 15)
		recordWrites("Writes for an update, until the old revision is gone", updateWrites, samples, 27)
		figures.RecordRatio(fmt.Sprintf("An update while another tenant has a backlog of %d new apps", floodSize),
			c.timeUpdatesInFlood(), 2, "the same in an empty cluster", alone)
		c.recordIdleWithScaling()
		c.expectNoFailure()
		c.stop()
	})

	It("runs ten times as many", Label("scale-tenfold"), func() {
		Expect(first.took).NotTo(BeZero(), "this spec needs the one before it")
		c, count := startCluster("tenfold"), *apps*10
		alone, _ := c.updateAlone()
		tenfold := c.deploy(count)
		peak := c.operator.peakMiB()
		c.operator.profile("heap", "heap?gc=1")

		what, ratio := fmt.Sprintf("%d apps in %d tenants are Ready", count, *tenants), tenfold.took.Seconds()/first.took.Seconds()
		target := fmt.Sprintf("at most 12× the time for %d, %.1f s", *apps, first.took.Seconds())
		if !tenfold.complete() {
			figures.Record(what, fmt.Sprintf("only %d when the run was ended at %.0f s, %.1f×, with a peak of %.0f MiB",
				tenfold.ready, tenfold.took.Seconds(), ratio, peak), target, false)
			return
		}
		figures.Record(what, fmt.Sprintf("%.0f s: %.1f×", tenfold.took.Seconds(), ratio), target, ratio <= 12)
		recordCPU(tenfold)
		c.recordIdleAndRestart(count, peak, float64(manifestMemoryLimit()>>20))
		figures.RecordRatio(fmt.Sprintf("An update among %d apps", count), c.timeUpdates(c.awaitFreeCPU), 2, "the same in an empty cluster", alone)
		c.expectNoFailure()
	})
})

func recordCPU(d deployment) {
	each := time.Duration(d.usage.operator * float64(time.Second) / float64(d.asked))
	figures.Record(fmt.Sprintf("The operator's CPU for each of %d new apps", d.asked),
		fmt.Sprintf("%.1f ms; all are Ready after %.0f s", each.Seconds()*1000, d.took.Seconds()),
		fmt.Sprintf("at most %d ms", maxCPUPerApp.Milliseconds()), each <= maxCPUPerApp)
}

// recordIdleAndRestart records the writes of an idle operator and of a restarted one, and the peak memory of both.
func (c *cluster) recordIdleAndRestart(count int, peak, targetMiB float64) {
	GinkgoHelper()
	before := c.operator.cpuSeconds()
	idle := c.writesDuring(func() { time.Sleep(*idleTime) })
	share := (c.operator.cpuSeconds() - before) / idleTime.Seconds()

	var took time.Duration
	restart := c.writesDuring(func() {
		c.operator.stop()
		start := time.Now()
		c.operator.start()
		c.operator.awaitIdle(count + samples)
		c.awaitFreeCPU()
		took = time.Since(start)
	})
	again := c.operator.peakMiB()
	logf("Peak memory is %.0f MiB, and %.0f MiB after a restart; writes while idle: %v, after the restart: %v", peak, again, idle, restart)

	figures.Record(fmt.Sprintf("The operator's peak memory with %d apps", count), fmt.Sprintf("%.0f MiB; %.0f MiB after a restart", peak, again),
		fmt.Sprintf("at most %g MiB", targetMiB), max(peak, again) <= targetMiB)
	figures.Record(fmt.Sprintf("Writes in %g idle seconds", idleTime.Seconds()), fmt.Sprintf("%d, at %.1f%% of a core", idle.total(), 100*share), "none", len(idle) == 0)
	figures.Record("Writes after a restart", fmt.Sprintf("%d; idle again after %.1f s", restart.total(), took.Seconds()), "none", len(restart) == 0)
}

// recordIdleWithScaling lets every app scale, so that the operator has to notice a call to any of them.
func (c *cluster) recordIdleWithScaling() {
	GinkgoHelper()
	var all v1alpha1.FunctionAppList
	Expect(c.Client.List(ctx, &all)).To(Succeed())
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"scaling": {"maxReplicas": 4}}}`))
	concurrently(all.Items, func(app v1alpha1.FunctionApp) error { return c.Client.Patch(ctx, &app, patch) })
	c.awaitLastWrite()
	c.awaitFreeCPU()

	before := c.operator.cpuSeconds()
	idle := c.writesDuring(func() { time.Sleep(*idleTime) })
	share := (c.operator.cpuSeconds() - before) / idleTime.Seconds()
	figures.Record(fmt.Sprintf("%d idle apps that could scale", len(all.Items)),
		fmt.Sprintf("%d writes in %g s, at %.1f%% of a core; a peak of %.0f MiB", idle.total(), idleTime.Seconds(), 100*share, c.operator.peakMiB()),
		"no write, and under 1% of a core", len(idle) == 0 && share < 0.01)
}

func recordWrites(what string, written writes, rollouts int, most float64) {
	each := float64(written.total()) / float64(rollouts)
	figures.Record(what, fmt.Sprintf("%.1f, events included (n=%d)", each, rollouts), fmt.Sprintf("at most %g", most), each <= most)
}

func (c *cluster) timeUpdatesInFlood() figures.Samples {
	GinkgoHelper()
	c.createTenants("flood")
	end := c.apps.ready() + floodSize
	c.createApps(newApps(floodSize, "flood"))
	before := c.apps.ready()
	timings := c.timeUpdates(func() {
		// The flood has one worker just after an update. Wait until it has its full share again.
		c.awaitDrains()
		from := c.apps.ready()
		Eventually(c.apps.ready).Should(BeNumerically(">=", from+12))
	})
	logf("Meanwhile %d apps of the flood became Ready, and %d still wait", c.apps.ready()-before, end-c.apps.ready())
	Expect(c.apps.ready()).To(And(BeNumerically(">", before), BeNumerically("<", end-clients)), "the flood must be at work throughout")
	return timings
}

// expectNoFailure checks that the operator never blamed an app, or Fission, for its own backlog.
func (c *cluster) expectNoFailure() {
	GinkgoHelper()
	_, failures := c.apps.read()
	Expect(failures).To(BeEmpty())
}

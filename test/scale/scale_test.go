package scale

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
)

const floodSize = 500

var _ = Describe("The operator", Ordered, ContinueOnFailure, func() {
	// first is the yardstick of the second cluster.
	var first deployment

	It("runs many apps", Label("scale"), func() {
		c := startCluster("first")
		alone, updateWrites := c.updateAlone()
		first = c.deploy(*apps)
		Expect(first.complete()).To(BeTrue(), "only %d apps were Ready in time", first.ready)
		peak, state := c.operator.peakMiB(), c.endState()
		c.operator.profile("heap", "heap?gc=1")

		c.recordRest(*apps, peak, 120)
		recordWrites("Writes for a first deploy", first.writes, *apps, 15)
		recordWrites("Writes for an update, until the old revision is gone", updateWrites, samples, 27)
		figures.RecordRatio(fmt.Sprintf("An update while another tenant has a backlog of %d new apps", floodSize),
			c.timeUpdatesInFlood(), 2, "the same in an empty cluster", alone)
		c.expectNoSetback()
		c.stop()

		baseline, used, objects := state.replay()
		ratio := first.took.Seconds() / baseline.Seconds()
		figures.Record(fmt.Sprintf("%d apps in %d tenants are Ready", *apps, *tenants),
			fmt.Sprintf("%.1f s: %.2f×. %v", first.took.Seconds(), ratio, first.usage),
			fmt.Sprintf("at most 1.5× the API server alone on the same %d objects, %.1f s, for %.1f s of its CPU", objects, baseline.Seconds(), used.apiServer),
			ratio <= 1.5)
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
		figures.Record(what, fmt.Sprintf("%.0f s: %.1f×. %v", tenfold.took.Seconds(), ratio, tenfold.usage), target, ratio <= 12)
		c.recordRest(count, peak, 600)
		figures.RecordRatio(fmt.Sprintf("An update among %d apps", count), c.timeUpdates(c.awaitQuiet), 2, "the same in an empty cluster", alone)
		c.expectNoSetback()
	})
})

// recordRest leaves the operator idle, and then restarts it.
func (c *cluster) recordRest(count int, peak, mostMiB float64) {
	GinkgoHelper()
	before := c.operator.cpuSeconds()
	idle := c.writesDuring(func() { time.Sleep(*idleTime) })
	share := (c.operator.cpuSeconds() - before) / idleTime.Seconds()

	var took time.Duration
	var used usage
	restart := c.writesDuring(func() {
		c.operator.stop()
		start, before := time.Now(), usageNow(nil)
		c.operator.start()
		c.operator.awaitRest(count + samples)
		c.awaitQuiet()
		took, used = time.Since(start), usageNow(c.operator).since(before)
	})
	again := c.operator.peakMiB()
	say("Peak memory is %.0f MiB, and %.0f MiB after a restart; writes while idle: %v, after the restart: %v", peak, again, idle, restart)

	figures.Record(fmt.Sprintf("The operator's peak memory with %d apps", count), fmt.Sprintf("%.0f MiB; %.0f MiB after a restart", peak, again),
		fmt.Sprintf("at most %g MiB", mostMiB), max(peak, again) <= mostMiB)
	figures.Record(fmt.Sprintf("Writes in %g idle seconds", idleTime.Seconds()), fmt.Sprintf("%d, at %.1f%% of a core", idle.total(), 100*share), "none", len(idle) == 0)
	figures.Record("Writes after a restart", fmt.Sprintf("%d; all is at rest again after %.1f s. %v", restart.total(), took.Seconds(), used), "none", len(restart) == 0)
}

func recordWrites(what string, written writes, rollouts int, most float64) {
	each := float64(written.total()) / float64(rollouts)
	figures.Record(what, fmt.Sprintf("%.1f, events included (n=%d)", each, rollouts), fmt.Sprintf("at most %g", most), each <= most)
}

func (c *cluster) timeUpdatesInFlood() figures.Samples {
	GinkgoHelper()
	c.createTenants("flood")
	end := c.census.ready() + floodSize
	c.createApps(draftApps(floodSize, "flood"))
	before := c.census.ready()
	timings := c.timeUpdates(func() {
		// Each update meets the flood at its full strength, and not while it gives way to the last.
		c.awaitDrains()
		from := c.census.ready()
		Eventually(c.census.ready).Should(BeNumerically(">=", from+12))
	})
	say("Meanwhile %d apps of the flood became Ready, and %d still wait", c.census.ready()-before, end-c.census.ready())
	Expect(c.census.ready()).To(And(BeNumerically(">", before), BeNumerically("<", end-clients)), "the flood must be at work throughout")
	return timings
}

// expectNoSetback holds the operator to not blaming an app, or Fission, for its own backlog.
func (c *cluster) expectNoSetback() {
	GinkgoHelper()
	_, setbacks := c.census.read()
	Expect(setbacks).To(BeEmpty())
}

package integration

import (
	"path"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/testkit"
)

var _ = Describe("The operator's writes", func() {
	// byResource leaves out events, like writesFromNow.
	byResource := func(writes []testkit.Write) map[string]int {
		counts := map[string]int{}
		for _, write := range writes {
			counts[path.Join(write.Resource, write.Subresource)]++
		}
		return counts
	}

	// The bounds allow for two writes that meet a stale cache.
	It("are few for a rollout, and none while nothing changes", func() {
		awaitQuiet()
		writes := writesFromNow()
		app := deployApp("hello")
		awaitQuiet()
		Expect(len(writes())).To(BeNumerically("<=", 16), "a first deploy: %v", byResource(writes()))

		writes = writesFromNow()
		app.edit(release("v2")).awaitReady()
		kit.Clock.Step(warmPeriod)
		Eventually(asTimePasses(app.status)).Should(HaveField("Instances", HaveLen(1)))
		awaitQuiet()
		Expect(len(writes())).To(BeNumerically("<=", 26), "an update: %v", byResource(writes()))

		before := len(kit.Writes())
		Consistently(func() []testkit.Write {
			kit.Clock.Step(time.Hour)
			return kit.Writes()[before:]
		}).ShouldNot(ContainElement(HaveField("Namespace", ns)))
	})
})

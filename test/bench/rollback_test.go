package bench

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = It("Rolling back to a warm revision, and to a retired one", Label("rollback"), func() {
	// Both sides start a pod, whose time varies far more than all the rest, so this takes many pairs.
	const warmRounds, pairs = 7, 31
	app := Deploy(NewNamespace("rollback"), "hello", NodeSaying("v0", 0),
		func(spec *v1alpha1.FunctionAppSpec) { spec.RevisionHistoryLimit = new(int32(100)) })
	traffic := app.StartTraffic(10, 100*time.Millisecond)

	var deployed []string
	deploy := func() time.Duration {
		took := timeToSwitch(traffic, func() { app.Edit(NodeSaying(fmt.Sprint("v", len(deployed)+1), 0)) })
		deployed = append(deployed, app.WaitReady().Stable.Revision)
		return took
	}
	goBackTo := func(revision string) time.Duration {
		return timeToSwitch(traffic, func() { app.Ask(v1alpha1.RequestRollback, revision) })
	}

	var warm, retired, deploys figures.Samples
	for range warmRounds {
		previous := app.Status().Stable.Revision
		deploy()
		warm = append(warm, goBackTo(previous))
	}
	for pair := range pairs {
		oldest := deployed[pair]
		Eventually(app.Functions).ShouldNot(ContainElement(HaveField("Labels", HaveKeyWithValue(v1alpha1.RevisionLabel, oldest))))
		inRandomOrder(
			func() { deploys = append(deploys, deploy()) },
			func() { retired = append(retired, goBackTo(oldest)) },
		)
	}

	traffic.ExpectNoLoss()
	figures.RecordUnder("To a warm revision", warm, time.Second)
	figures.RecordRatio("To a retired revision", retired, 1, "a deploy", deploys)
})

// timeToSwitch makes a change and times it until the revision that was serving gets its last call.
func timeToSwitch(traffic Traffic, change func()) time.Duration {
	GinkgoHelper()
	dephase()
	outgoing := traffic.Next(1)[0].Revision()
	start := time.Now()
	change()
	Eventually(func() load.Answers { return traffic.Next(30).From(outgoing) }).Should(BeEmpty())

	answers := traffic.Answers().Since(start)
	end := answers.Where(func(a load.Answer) bool { return a.Revision() != outgoing })[0].Start
	if stale := answers.From(outgoing).Since(end); len(stale) > 0 {
		end = stale[len(stale)-1].Start
	}
	return end.Sub(start)
}

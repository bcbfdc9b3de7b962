package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// loggingCalls is code that logs when each call came, and on which path.
func loggingCalls(version string) Option {
	return Node(fmt.Sprintf(`module.exports = async ({ request }) => {
  console.log("beat", Date.now(), request.url, %q);
  return { status: 200, body: "ok" };
};`, version))
}

func schedules(all ...v1alpha1.Schedule) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Schedules = all }
}

type beat struct {
	millis        int64
	path, version string
}

// beats collects the calls that loggingCalls logged, because a log is deleted with its pod.
type beats map[beat]bool

var beatLine = regexp.MustCompile(`beat (\d+) (\S+) (\S+)`)

// await returns once a version has had that many calls on a path.
func (seen beats) await(app App, version, path string, count int) {
	GinkgoHelper()
	Eventually(func() int {
		// This fails while some pod is starting or has just gone, and prints the others' logs all the same.
		log, _ := TryKubectl("", "logs", "--namespace="+app.Namespace, "--selector="+v1alpha1.AppLabel+"="+app.Name, "--tail=-1", "--ignore-errors")
		for _, line := range beatLine.FindAllStringSubmatch(log, -1) {
			millis, _ := strconv.ParseInt(line[1], 10, 64)
			seen[beat{millis, line[2], line[3]}] = true
		}
		return seen.count(version, path)
	}).WithPolling(time.Second).Should(BeNumerically(">=", count))
}

func (seen beats) count(version, path string) (found int) {
	for b := range seen {
		if b.version == version && b.path == path {
			found++
		}
	}
	return found
}

// missed counts the beats of each second that never came on a path. A beat may be late, but
// a lost one leaves all that follow a second behind their number, the most punctual too.
func (seen beats) missed(path string) (missed int64, of int) {
	var behind []int64
	for _, b := range slices.SortedFunc(maps.Keys(seen), func(a, b beat) int { return int(a.millis - b.millis) }) {
		if b.path == path {
			behind = append(behind, b.millis/1000-int64(len(behind)))
		}
	}
	return slices.Min(behind[len(behind)-edgeBeats:]) - slices.Min(behind[:edgeBeats]), len(behind)
}

// edgeBeats is how many beats at either end are searched for a punctual one.
const edgeBeats = 4

var _ = Describe("A timer", Label("schedules"), startEarly, func() {
	DescribeTable("that fires each second misses no beat across five updates, whether it is a schedule or a labelled trigger", func(scaling Option) {
		app := NewApp(NewNamespace("beats"), "clock", loggingCalls("v0"), scaling, schedules(v1alpha1.Schedule{Cron: "@every 1s", Path: "/schedule"}))
		theirs := &fissionv1.TimeTrigger{ObjectMeta: Named(app.Namespace, "theirs"), Spec: fissionv1.TimeTriggerSpec{
			Cron: "* * * * * *", Subpath: "/labelled",
			FunctionReference: fissionv1.FunctionReference{Type: fissionv1.FunctionReferenceTypeFunctionName, Name: app.WaitReady().Stable.FunctionName},
		}}
		theirs.Labels = map[string]string{v1alpha1.AppLabel: app.Name}
		Create(theirs)
		seen, paths := beats{}, []string{"/schedule", "/labelled"}

		for update, count := range []int{edgeBeats, 1, 1, 1, 1, edgeBeats} {
			version := fmt.Sprint("v", update)
			app.Edit(loggingCalls(version)).WaitReady()
			for _, path := range paths {
				seen.await(app, version, path, count)
			}
		}

		for _, path := range paths {
			missed, of := seen.missed(path)
			GinkgoWriter.Printf("%s: %d beats, %d missed\n", path, of, missed)
			Expect(missed).To(BeZero(), "on %s, of %v", path, seen)
		}
	},
		Entry("on a Dedicated app", Replicas(1)),
		Entry("on a Pooled app", Label("extended"), Pooled("2m")),
	)

	It("runs while nothing answers publicly", func() {
		namespace := NewNamespace("private")
		app := Deploy(namespace, "report", loggingCalls("v1"), schedules(v1alpha1.Schedule{Cron: "@every 1s"}),
			Route(v1alpha1.Route{Enabled: new(false)}), additionalRoutes(v1alpha1.Route{Path: "/" + namespace + "/more"}))

		beats{}.await(app, "v1", "/", 2)
		function := app.Edit(loggingCalls("v2")).WaitReady().Stable.FunctionName
		beats{}.await(app, "v2", "/", 2)

		Expect(app.Sample(20)).To(HaveEach(HaveField("Status", http.StatusNotFound)))
		for _, path := range []string{"/" + namespace + "/more", "/fission-function/" + namespace + "/" + function} {
			Expect(get(path).Status).To(Equal(http.StatusNotFound), path)
		}
		Eventually(func() []fissionv1.HTTPTrigger { return List(&fissionv1.HTTPTriggerList{}, app.Owned()...).Items }).Should(BeEmpty())
	})
})

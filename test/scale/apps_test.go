package scale

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
)

const (
	// timedTenant holds the apps whose updates are timed, one for each sample.
	timedTenant = "timed"
	samples     = 7
)

func codeAnswering(text string) string { return "def main():\n    return '" + text + "'\n" }

// newApps returns apps that are spread over the namespaces. Each has different code.
func newApps(count int, namespaces ...string) []*v1alpha1.FunctionApp {
	drafts := make([]*v1alpha1.FunctionApp, count)
	for i := range drafts {
		name := fmt.Sprint("app-", i)
		drafts[i] = &v1alpha1.FunctionApp{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespaces[i%len(namespaces)], Name: name},
			Spec:       v1alpha1.FunctionAppSpec{Language: "python", Code: v1alpha1.Code{Inline: codeAnswering(name)}},
		}
	}
	return drafts
}

func (c *cluster) createApps(drafts []*v1alpha1.FunctionApp) {
	GinkgoHelper()
	concurrently(drafts, func(app *v1alpha1.FunctionApp) error { return c.Client.Create(ctx, app) })
}

// createTenants creates tenants and waits until they are Ready.
func (c *cluster) createTenants(names ...string) {
	GinkgoHelper()
	concurrently(names, func(name string) error {
		return c.Client.Create(ctx, &v1alpha1.FunctionTenant{ObjectMeta: metav1.ObjectMeta{Name: name}})
	})
	Eventually(func() ([]v1alpha1.FunctionTenant, error) {
		var all v1alpha1.FunctionTenantList
		err := c.Client.List(ctx, &all)
		return all.Items, err
	}).WithPolling(250 * time.Millisecond).Should(HaveEach(HaveField("Status.Phase", v1alpha1.TenantReady)))
}

// deployment is the result of creating many apps.
type deployment struct {
	asked, ready int
	took         time.Duration
	usage        usage
	writes       writes
}

func (d deployment) complete() bool { return d.ready == d.asked }

// deploy creates the tenants and then their apps, and waits until all are Ready or the timeout has passed.
func (c *cluster) deploy(count int) deployment {
	GinkgoHelper()
	names := make([]string, *tenants)
	for i := range names {
		names[i] = fmt.Sprint("team-", i)
	}
	d, others := deployment{asked: count}, c.apps.ready()
	start, used := time.Now(), c.operator.usageNow()
	c.createTenants(names...)
	logf("%d tenants are Ready", len(names))
	go c.operator.profile("cpu", "profile?seconds=20")
	d.writes = c.writesDuring(func() {
		c.createApps(newApps(count, names...))
		for reported := start; d.ready < count && time.Since(start) < *patience; d.ready = c.apps.ready() - others {
			if time.Sleep(20 * time.Millisecond); time.Since(reported) > 20*time.Second {
				counts, _ := c.apps.read()
				logf("Apps by reason: %v; the operator has used %.0f s of CPU", counts, c.operator.cpuSeconds())
				reported = time.Now()
			}
		}
		if d.took, d.usage = time.Since(start), c.operator.usageNow().since(used); d.complete() {
			c.awaitLastWrite()
		}
	})
	logf("%d of %d apps are Ready after %.1f s; %v; writes: %v", d.ready, count, d.took.Seconds(), d.usage, d.writes)
	return d
}

// timeUpdates changes the code of one app after the other, and times each until it is Ready with the new code.
func (c *cluster) timeUpdates(between func()) (timings figures.Samples) {
	GinkgoHelper()
	used := c.operator.usageNow()
	for _, app := range newApps(samples, timedTenant) {
		between()
		start := time.Now()
		code := codeAnswering(start.Format(time.RFC3339Nano))
		Expect(c.Client.Patch(ctx, app, client.RawPatch(client.Merge.Type(), fmt.Appendf(nil, `{"spec": {"code": {"inline": %q}}}`, code)))).To(Succeed())
		Expect(c.WaitForReady(ctx, app)).To(Succeed())
		timings = append(timings, time.Since(start))
		Expect(c.Fission.Get(app.Status.Path).Body).To(Equal(code))
	}
	logf("An update takes %v; %v", timings, c.operator.usageNow().since(used))
	return timings
}

// awaitDrains returns once the instances that timeUpdates replaced are gone.
func (c *cluster) awaitDrains() {
	GinkgoHelper()
	Eventually(func() ([]v1alpha1.FunctionApp, error) {
		var timed v1alpha1.FunctionAppList
		err := c.Client.List(ctx, &timed, client.InNamespace(timedTenant))
		return timed.Items, err
	}).Should(HaveEach(HaveField("Status.Instances", HaveLen(1))))
}

// updateAlone deploys the timed apps in an empty cluster, and updates them.
func (c *cluster) updateAlone() (timings figures.Samples, written writes) {
	GinkgoHelper()
	c.createTenants(timedTenant)
	c.createApps(newApps(samples, timedTenant))
	Eventually(c.apps.ready).Should(Equal(samples))
	c.awaitLastWrite()
	written = c.writesDuring(func() {
		timings = c.timeUpdates(c.awaitFreeCPU)
		c.awaitDrains()
		c.awaitLastWrite()
	})
	logf("Writes for %d updates: %v", samples, written)
	return timings, written
}

package tenancy

import (
	"net/http"
	"sync"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

// beginCall returns once a call through the routers has reached its handler, which answers when end is called.
func beginCall(namespace, path string) (end func()) {
	GinkgoHelper()
	begun, ended := make(chan struct{}), make(chan struct{})
	kit.Fission.Script(simulator.Match{Namespace: namespace}, simulator.Behaviour{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		close(begun)
		<-ended
	})})
	var call sync.WaitGroup
	call.Go(func() { kit.Fission.Get(path) })
	end = sync.OnceFunc(func() {
		close(ended)
		call.Wait()
	})
	DeferCleanup(end)
	Eventually(begun).Should(BeClosed())
	return end
}

// servePlainFunction makes a Function that is no app's, below a prefix.
func servePlainFunction(namespace, prefix string) {
	GinkgoHelper()
	name, environment := named(namespace, "plain"), fissionv1.EnvironmentReference{Namespace: namespace, Name: "plain"}
	create(&fissionv1.Environment{ObjectMeta: name, Spec: fissionv1.EnvironmentSpec{Version: 3, Runtime: fissionv1.Runtime{Image: "runtime"}}})
	create(&fissionv1.Package{ObjectMeta: name, Spec: fissionv1.PackageSpec{
		Environment: environment, Deployment: fissionv1.Archive{Type: fissionv1.ArchiveTypeLiteral, Literal: []byte("code")},
	}})
	create(&fissionv1.Function{ObjectMeta: name, Spec: fissionv1.FunctionSpec{
		Environment: environment, Package: fissionv1.FunctionPackageRef{PackageRef: fissionv1.PackageRef{Namespace: namespace, Name: "plain"}},
		InvokeStrategy: fissionv1.InvokeStrategy{StrategyType: fissionv1.StrategyTypeExecution, ExecutionStrategy: fissionv1.ExecutionStrategy{
			ExecutorType: fissionv1.ExecutorTypeNewdeploy, MinScale: 1, MaxScale: 1,
		}},
	}})
	create(&fissionv1.HTTPTrigger{ObjectMeta: name, Spec: fissionv1.HTTPTriggerSpec{
		Prefix: &prefix, Methods: []string{http.MethodGet},
		FunctionReference: fissionv1.FunctionReference{Type: fissionv1.FunctionReferenceTypeFunctionName, Name: "plain"},
	}})
	Eventually(kit.Fission.Get).WithArguments(prefix).Should(HaveField("Status", http.StatusOK))
}

// whileTimePasses reads an object for Eventually, a few of the operator's seconds later each time.
func whileTimePasses[T client.Object](object T) func() (T, error) {
	return func() (T, error) {
		kit.Clock.Step(5 * time.Second)
		return current(object)()
	}
}

var _ = Describe("A call in flight", func() {
	expireWhenIdle := func(tenant *v1alpha1.FunctionTenant) {
		GinkgoHelper()
		patch(tenant, `spec: {expiry: {idleFor: 1m}}`)
		Eventually(current(tenant)).Should(HaveField("Status.ActivityDigest", Not(BeEmpty())))
	}
	staysActive := func(tenant *v1alpha1.FunctionTenant) {
		GinkgoHelper()
		for range 4 {
			kit.Clock.Step(55 * time.Second)
			seenActive := HaveField("Status.LastActiveAt.Time", BeTemporally(">=", kit.Clock.Now().Add(-10*time.Second)))
			Eventually(current(tenant)).Should(Or(seenActive, Not(havePhase(v1alpha1.TenantReady))))
			Expect(read(tenant)).To(havePhase(v1alpha1.TenantReady))
		}
	}

	It("keeps a tenant for 220 s, though it is to go after an idle minute", func() {
		tenant := readyTenant(`{}`)
		app := deploy(tenant.Name)
		expireWhenIdle(tenant)
		end := beginCall(tenant.Name, app.Status.Path)
		staysActive(tenant)
		Expect(read(tenant)).To(haveCondition(v1alpha1.ConditionExpiring, "Scheduled", "in flight"))

		end()
		Eventually(whileTimePasses(tenant)).Should(havePhase(v1alpha1.TenantExpired))
	})

	It("is seen in a plain Fission function too", func() {
		tenant := readyTenant(`{}`)
		servePlainFunction(tenant.Name, "/"+tenant.Name)
		expireWhenIdle(tenant)
		beginCall(tenant.Name, "/"+tenant.Name+"/report")
		staysActive(tenant)
	})

	It("is assumed of a silent pod, but for no longer than a call can last, restart or not", func() {
		tenant := readyTenant(`{}`)
		deploy(tenant.Name)
		expireWhenIdle(tenant)
		kit.Fission.Script(simulator.Match{Namespace: tenant.Name}, simulator.Behaviour{IgnoresProbes: true})
		staysActive(tenant)

		Expect(kit.StopOperator()).To(Succeed())
		kit.Clock.Step(3 * time.Hour)
		Expect(kit.StartOperator()).To(Succeed())
		Eventually(current(tenant)).Should(havePhase(v1alpha1.TenantExpiring))
	})

	It("keeps a namespace from a policy, before it is marked and after, though it came by no public route", func() {
		leftover := namespace(unique("diag"))
		create(leftover)
		deploy(leftover.Name)
		calls := func(count int) {
			kit.Fission.Script(simulator.Match{Namespace: leftover.Name}, simulator.Behaviour{CallsInFlight: count})
		}
		atRest := HaveField("Annotations", HaveKey(v1alpha1.ActivityDigestAnnotation))
		newPolicy(leftover.Name, `expiry: {idleFor: 1m}, mode: Delete, gracePeriod: 1h`)
		Eventually(current(leftover)).Should(atRest)

		calls(1)
		kit.Clock.Step(220 * time.Second)
		Eventually(current(leftover)).Should(Or(Not(atRest), beMarked))
		Expect(read(leftover)).NotTo(beMarked)

		calls(0)
		Eventually(whileTimePasses(leftover)).Should(beMarked)
		calls(1)
		kit.Clock.Step(2 * time.Hour)
		Eventually(current(leftover)).Should(And(beIntact, Not(beMarked)))
	})
})

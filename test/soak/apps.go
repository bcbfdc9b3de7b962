package soak

import (
	"fmt"
	"math/rand/v2"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// HistoryLimit is the apps' revisionHistoryLimit. It is low, so that the history is full long before the end.
const HistoryLimit = 3

// Five apps with these clients get up to 120 calls a second.
const (
	clientsPerApp = 4
	callInterval  = 165 * time.Millisecond
)

// app is an app under load, and what it should be serving. Each version answers with its own name.
type app struct {
	App
	code    func(text string, delay time.Duration) Option
	delay   time.Duration
	scaling Option
	// A steady app is never changed, so its pods meet every disruption with all of its calls.
	steady  bool
	traffic Traffic

	versions          int
	stable, candidate string
	// previous is a version to roll back to, if there is one.
	previous string
	// reason is the one on Ready once the last change is done.
	reason    string
	revisions map[string]string
}

func startApps(namespace string, longest time.Duration) []*app {
	// Python takes one call at a time.
	const brief, long = 10 * time.Millisecond, 120 * time.Millisecond
	apps := []*app{
		{App: App{Name: "python"}, code: PythonSaying, delay: brief, scaling: Replicas(1)},
		{App: App{Name: "node"}, code: NodeSaying, delay: long, scaling: Replicas(1)},
		{App: App{Name: "pooled"}, code: NodeSaying, delay: long, scaling: Pooled("")},
		{App: App{Name: "steady-python"}, code: PythonSaying, delay: brief, scaling: Replicas(2), steady: true},
		{App: App{Name: "steady-node"}, code: NodeSaying, delay: long, scaling: Replicas(1), steady: true},
	}
	for _, a := range apps {
		version, code := a.nextVersion()
		a.App = NewApp(namespace, a.Name, code, a.scaling, func(spec *v1alpha1.FunctionAppSpec) { spec.RevisionHistoryLimit = new(int32(HistoryLimit)) })
		a.stable, a.reason = version, v1alpha1.ReasonDeployed
	}
	for _, a := range apps {
		a.revisions = map[string]string{a.stable: a.WaitReady().Stable.Revision}
		// New connections reach new routers, and leave one that is stopping before it hangs up on them.
		a.traffic = a.StartLoad(load.Options{Clients: clientsPerApp, Pause: callInterval - a.delay, Reconnect: time.Second, For: longest})
	}
	return apps
}

func (a *app) nextVersion() (string, Option) {
	a.versions++
	version := fmt.Sprint("v", a.versions)
	return version, func(spec *v1alpha1.FunctionAppSpec) {
		a.code(version, a.delay)(spec)
		spec.Version, spec.Canary = version, nil
	}
}

// change begins one of the changes that the app's state allows, and returns its name.
func (a *app) change(random *rand.Rand) string {
	heads := random.IntN(2) == 0
	switch {
	case a.candidate != "" && heads:
		a.request(v1alpha1.RequestPromote, a.candidate)
		a.previous, a.stable, a.candidate, a.reason = a.stable, a.candidate, "", v1alpha1.ReasonDeployed
		return "promotion"
	case a.candidate != "":
		a.request(v1alpha1.RequestAbort, a.candidate)
		a.candidate, a.reason = "", v1alpha1.ReasonAborted
		return "abort"
	case a.previous != "" && random.IntN(2) == 0:
		a.request(v1alpha1.RequestRollback, a.previous)
		a.stable, a.previous, a.reason = a.previous, "", v1alpha1.ReasonRolledBack
		return "rollback"
	case heads:
		version, code := a.nextVersion()
		a.Edit(code, CanaryWeight(1+random.Int32N(99)), Unjudged)
		a.candidate, a.previous, a.reason = version, "", v1alpha1.ReasonCanaryHeld
		return "canary"
	}
	version, code := a.nextVersion()
	a.Edit(code)
	a.previous, a.stable, a.reason = a.stable, version, v1alpha1.ReasonDeployed
	return "update"
}

// request does not wait for an answer, since the operator may be away.
func (a *app) request(kind v1alpha1.RequestType, version string) {
	a.Annotate(kind.Annotation(), fmt.Sprint(a.revisions[version], "/", time.Now().UnixNano()))
}

// awaitRelease waits until status says that the last change is done, and holds the answers to that.
func (a *app) awaitRelease() {
	GinkgoHelper()
	candidate := HaveField("Candidate", BeNil())
	if a.candidate != "" {
		candidate = HaveField("Candidate.Version", a.candidate)
	}
	status := a.WaitFor(And(HaveReason(a.reason), HaveField("Stable.Version", a.stable), candidate))
	a.revisions[a.stable] = status.Stable.Revision
	if a.candidate != "" {
		a.revisions[a.candidate] = status.Candidate.Revision
	}
	Expect(a.traffic.Next(clientsPerApp).Where(func(answer load.Answer) bool {
		return answer.OK() && answer.Body != a.stable && answer.Body != a.candidate
	})).To(BeEmpty(), "%s should answer only from the versions in its status", a.Name)
}

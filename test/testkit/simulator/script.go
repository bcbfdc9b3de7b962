package simulator

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"

	"functionapp.dev/operator/internal/guard"
)

// Match picks Functions, present and future. An empty field matches all.
type Match struct {
	Namespace string
	App       string
	// Version is the app's spec.version.
	Version string
	// Image is the runtime image.
	Image string
	// Function is the name of one instance.
	Function string
}

// LoadError is a guard's account of why code cannot be served.
type LoadError = guard.LoadError

// Behaviour is what a Function and its pods do. With the zero value, pods start
// at once and answer each call with status 200 and the text of the app's code.
type Behaviour struct {
	// These stop a pod on its way up. A pod that has loaded its code is past them.
	Unschedulable  bool
	ImagePullFails bool
	KeepsLoading   bool
	LoadError      *LoadError

	// ErrorRate is the share of calls, from 0 to 1, that get status 500.
	ErrorRate float64
	// Latency is what the routers record for each call. No call really waits.
	Latency time.Duration
	// Handler answers the calls that do not fail.
	Handler http.Handler
	// CallsInFlight is what each pod reports beyond the calls that it really has.
	CallsInFlight int
	// IgnoresProbes makes the pods hang up on the operator's probe.
	IgnoresProbes bool

	// Replicas is what the autoscaler wants. The Function's own bounds apply.
	Replicas int32
	// TeardownHangs keeps Fission's finalizer on a deleted Function.
	TeardownHangs bool
}

type script struct {
	Match
	Behaviour
}

// Script sets what the matching Functions do from now on. Of the scripts that match one, the latest counts.
func (f *Fission) Script(match Match, behaviour Behaviour) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.scripts = append(f.scripts, script{match, behaviour})
	for name, fn := range f.functions {
		if match.covers(fn.identity) {
			f.functionWork.Add(ctrl.Request{NamespacedName: name})
		}
	}
}

func (m Match) covers(identity Match) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return fits(m.Namespace, identity.Namespace) && fits(m.App, identity.App) && fits(m.Version, identity.Version) &&
		fits(m.Image, identity.Image) && fits(m.Function, identity.Function)
}

func (f *Fission) behaviourOf(fn *function) Behaviour {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range slices.Backward(f.scripts) {
		if s.covers(fn.identity) {
			return s.Behaviour
		}
	}
	return Behaviour{}
}

// RestartRuntime ends the runtime container in each of a Function's pods, for a
// reason such as OOMKilled. It then loads its code again, as scripted.
func (f *Fission) RestartRuntime(name types.NamespacedName, reason string, exitCode int32) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	fn := f.functions[name]
	if fn == nil {
		return fmt.Errorf("no Function %s is running", name)
	}
	for _, p := range fn.pods {
		p.stage = loading
		p.restarts++
		p.lastEnd = &corev1.ContainerStateTerminated{Reason: reason, ExitCode: exitCode, FinishedAt: metav1.Now().Rfc3339Copy()}
	}
	f.functionWork.Add(ctrl.Request{NamespacedName: name})
	return nil
}

// LagRouter makes router 0 or 1 see each change to a trigger that much later, in real time. 0 lets it catch up.
func (f *Fission) LagRouter(index int, lag time.Duration) {
	f.locked(func() {
		f.routers[index].catchUp()
		f.routers[index].lag = lag
	})
}

// HideNewFunctions keeps router 0 or 1 from hearing of new Functions while it still hears of triggers,
// as after a restart of the API server. False lets it catch up.
func (f *Fission) HideNewFunctions(index int, hidden bool) {
	f.locked(func() {
		if f.routers[index].functions = nil; hidden {
			f.routers[index].functions = maps.Clone(f.functions)
		}
	})
}

// SetMetricsDown makes the routers' metrics port fail, or work again. They go on counting.
func (f *Fission) SetMetricsDown(down bool) { f.locked(func() { f.metricsDown = down }) }

// Verified reports whether a pod of the Function has ever told a probe that its code is loaded.
func (f *Fission) Verified(name types.NamespacedName) (verified bool) {
	f.locked(func() { verified = f.verified[name] })
	return verified
}

// Probed reports whether a pod of the Function has ever answered a probe, which shows that the operator has seen it.
func (f *Fission) Probed(name types.NamespacedName) (probed bool) {
	f.locked(func() { _, probed = f.verified[name] })
	return probed
}

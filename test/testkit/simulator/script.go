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

// Match selects existing and future Functions. An empty field matches anything.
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

// LoadError is the guard's report of why code failed to load.
type LoadError = guard.LoadError

// WorkerRestart is the guard's report of why it replaced a worker.
type WorkerRestart = guard.Restart

// Exception is an uncaught exception in a call.
type Exception struct {
	Type, Message, File string
	Line                int
	Traceback           string
}

// Behaviour is what a Function and its pods do. With the zero value, pods start
// at once and answer each call with status 200 and the text of the app's code.
type Behaviour struct {
	// These keep a pod from becoming ready. They do not affect a pod that has loaded its code.
	Unschedulable  bool
	ImagePullFails bool
	KeepsLoading   bool
	LoadError      *LoadError

	// ErrorRate is the share of calls, from 0 to 1, that get status 500.
	ErrorRate float64
	// Raises is the exception that the guards report for each of those calls. Without it, they fail with none.
	Raises *Exception
	// Latency is the duration that the routers record for each call. Calls are not delayed.
	Latency time.Duration
	// Handler answers the calls that do not fail.
	Handler http.Handler
	// CallsInFlight is added to the number of in-flight calls that each pod reports. An app that can scale follows them.
	CallsInFlight int
	// ShedsCalls makes the pods report that they have just answered a call with Overloaded.
	ShedsCalls bool
	// WholeApp makes them report that the code routes its own paths.
	WholeApp bool
	// IgnoresProbes makes the pods close the connection on the operator's probe.
	IgnoresProbes bool

	// Replicas is the autoscaler's desired count, within the Function's minimum and maximum.
	Replicas int32
	// TeardownHangs keeps Fission's finalizer on a deleted Function.
	TeardownHangs bool
}

type script struct {
	Match
	Behaviour
}

// Script sets what the matching Functions do from now on. The last matching script wins.
func (f *Fission) Script(match Match, behaviour Behaviour) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.scripts = append(f.scripts, script{match, behaviour})
	for name, fn := range f.functions {
		if match.matches(fn.identity) {
			f.functionQueue.Add(ctrl.Request{NamespacedName: name})
			for _, p := range fn.pods {
				p.notifyCall()
			}
		}
	}
}

func (m Match) matches(identity Match) bool {
	matchesField := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return matchesField(m.Namespace, identity.Namespace) && matchesField(m.App, identity.App) && matchesField(m.Version, identity.Version) &&
		matchesField(m.Image, identity.Image) && matchesField(m.Function, identity.Function)
}

func (f *Fission) behaviourOf(fn *function) Behaviour {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range slices.Backward(f.scripts) {
		if s.matches(fn.identity) {
			return s.Behaviour
		}
	}
	return Behaviour{}
}

// RestartRuntime terminates the runtime container in each of a Function's pods, with a
// reason such as OOMKilled. The container then loads its code again, as scripted.
func (f *Fission) RestartRuntime(name types.NamespacedName, reason string, exitCode int32) error {
	return f.restartContainers(name, reason, exitCode, func(p *pod, terminated *corev1.ContainerStateTerminated) {
		p.stage = loading
		p.restarts++
		p.lastTermination, p.workerRestart = terminated, nil
	})
}

// RestartWorker makes the guard in each of a Function's pods report that it has replaced a worker. No container restarts.
func (f *Fission) RestartWorker(name types.NamespacedName, restart WorkerRestart) error {
	return f.restartContainers(name, "", 0, func(p *pod, _ *corev1.ContainerStateTerminated) { p.workerRestart = &restart })
}

// RemoveGuardImage takes a guard's image out of its registry. Pods that have started already are not affected.
func (f *Fission) RemoveGuardImage(image string) {
	f.locked(func() { f.removedImages = append(f.removedImages, image) })
}

func (f *Fission) lacksGuardImage(object *corev1.Pod) (lacks bool) {
	f.locked(func() {
		lacks = slices.ContainsFunc(object.Spec.InitContainers, func(c corev1.Container) bool { return slices.Contains(f.removedImages, c.Image) })
	})
	return lacks
}

// restartContainers calls restart for each of a Function's pods, and requeues the Function.
func (f *Fission) restartContainers(name types.NamespacedName, reason string, exitCode int32, restart func(*pod, *corev1.ContainerStateTerminated)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	fn := f.functions[name]
	if fn == nil {
		return fmt.Errorf("no Function %s is running", name)
	}
	for _, p := range fn.pods {
		restart(p, &corev1.ContainerStateTerminated{Reason: reason, ExitCode: exitCode, FinishedAt: metav1.Now().Rfc3339Copy()})
	}
	f.functionQueue.Add(ctrl.Request{NamespacedName: name})
	return nil
}

// LagRouter delays trigger changes on router 0 or 1, in real time. A lag of 0 lets the router catch up.
func (f *Fission) LagRouter(index int, lag time.Duration) {
	f.locked(func() {
		f.routers[index].catchUp()
		f.routers[index].lag = lag
	})
}

// HideNewFunctions stops router 0 or 1 from seeing new Functions while it still sees triggers,
// as after a restart of the API server. Pass false to let the router catch up.
func (f *Fission) HideNewFunctions(index int, hidden bool) {
	f.locked(func() {
		if f.routers[index].functions = nil; hidden {
			f.routers[index].functions = maps.Clone(f.functions)
		}
	})
}

// SetMetricsDown makes the routers' metrics port fail or recover. The routers keep counting calls.
func (f *Fission) SetMetricsDown(down bool) { f.locked(func() { f.metricsDown = down }) }

// Verified reports whether a probe has ever found the Function's code loaded.
func (f *Fission) Verified(name types.NamespacedName) (verified bool) {
	f.locked(func() { verified = f.verified[name] })
	return verified
}

// Probed reports whether a pod of the Function has ever answered a probe, which shows that the operator has seen it.
func (f *Fission) Probed(name types.NamespacedName) (probed bool) {
	f.locked(func() { _, probed = f.verified[name] })
	return probed
}

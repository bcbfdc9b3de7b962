package guard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	// HealthPort is where a guard's watchdog thread answers the kubelet. A probe
	// of Port would wait behind calls, and could not tell busy from stuck.
	HealthPort = 18888
	// HealthVariable tells a guard to listen there.
	HealthVariable = "FUNCTIONAPP_HEALTH_ADDRESS"

	// FailureLinger is the least time for which a probe can read a failed load. After
	// it, the kubelet restarts the container, which tries again.
	FailureLinger = 30 * time.Second

	// frozenAfter is how long past a call's timeout the watchdog may be silent before the kubelet restarts the
	// container. That is only for a process that is frozen entirely. The guard ends any other hang sooner.
	frozenAfter    = 10 * time.Second
	livenessPeriod = 5 * time.Second
)

// Container returns the probes and variables that every guard relies on.
//
// There is no readiness probe, which would take a busy pod off the route. The
// startup probe keeps the pod off it after each start, until the code has loaded.
func Container(c Config) corev1.Container {
	timeout := time.Duration(c.TimeoutMillis) * time.Millisecond
	loadTimeout := time.Duration(c.LoadTimeoutMillis) * time.Millisecond

	startup := httpProbe(Port, time.Second, loadTimeout+FailureLinger)
	startup.HTTPGet.HTTPHeaders = []corev1.HTTPHeader{{Name: ProbeHeader, Value: c.ProbeToken}}
	return corev1.Container{
		Env:           []corev1.EnvVar{{Name: HealthVariable, Value: fmt.Sprintf(":%d", HealthPort)}},
		StartupProbe:  startup,
		LivenessProbe: httpProbe(HealthPort, livenessPeriod, timeout+frozenAfter),
	}
}

// AdaptForPool changes a Container for a pool's pods. Until a Function takes one, there is no guard to answer the usual probes.
func AdaptForPool(container *corev1.Container) {
	container.Env = slices.DeleteFunc(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == HealthVariable })
	container.LivenessProbe, container.ReadinessProbe = nil, nil
	container.StartupProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(Port)}},
		PeriodSeconds: 1, FailureThreshold: 120,
	}
}

// httpProbe returns a probe that restarts the container once it has failed for the whole of tolerance.
func httpProbe(port int32, period, tolerance time.Duration) *corev1.Probe {
	seconds := int32(period / time.Second)
	return &corev1.Probe{
		ProbeHandler:     corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/", Port: intstr.FromInt32(port)}},
		PeriodSeconds:    seconds,
		TimeoutSeconds:   seconds,
		FailureThreshold: int32((tolerance+period-1)/period) + 1,
		// Such a container has no calls that it could finish.
		TerminationGracePeriodSeconds: new(int64(1)),
	}
}

// Restart says why a runtime container ended.
type Restart struct {
	// Reason is OutOfMemory, Hang, LoadFailed or Exit.
	Reason string
	// Message completes "the runtime ...". It holds nothing that the container wrote.
	Message string
}

// What a guard writes to the container's termination log.
const (
	hangNote       = "functionapp: hang"
	loadFailedNote = "functionapp: load failed"
	// Python's faulthandler, which can end a process that runs no Python code, has its own words.
	faulthandlerNote = "Timeout ("
)

const exitKilled = 128 + 9

// ExplainRestart reads a runtime container's lastState.terminated.
func ExplainRestart(last corev1.ContainerStateTerminated) Restart {
	switch {
	case last.Reason == "OOMKilled":
		return Restart{"OutOfMemory", "ran out of memory; use less, or raise resources.limits.memory"}
	case strings.Contains(last.Message, hangNote), strings.Contains(last.Message, faulthandlerNote):
		return Restart{"Hang", "hung past its timeout in code that cannot be interrupted"}
	case strings.Contains(last.Message, loadFailedNote):
		return Restart{"LoadFailed", "could not load its code; the pod's log says why"}
	case last.ExitCode == exitKilled:
		return Restart{"Hang", "was killed, most likely because it stopped answering its liveness probe"}
	default:
		return Restart{"Exit", fmt.Sprintf("exited with code %d", last.ExitCode)}
	}
}

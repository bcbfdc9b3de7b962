package fission

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
)

const exitKilled = 128 + 9

// Restart says why a runtime container ended.
type Restart struct {
	// Reason is OutOfMemory, Hang, LoadFailed or Exit.
	Reason string
	// Message completes "the runtime ...". It holds nothing that the container wrote.
	Message string
}

// ExplainRestart reads a runtime container's lastState.terminated.
func ExplainRestart(last corev1.ContainerStateTerminated) Restart {
	switch {
	case last.Reason == "OOMKilled":
		return Restart{guard.OutOfMemory, guard.Restart{Reason: guard.OutOfMemory}.Cause()}
	case strings.Contains(last.Message, guard.LoadFailedNote):
		return Restart{guard.LoadFailed, "could not load its code; the pod's log says why"}
	case last.ExitCode == exitKilled:
		return Restart{guard.Hang, "was killed, most likely because it stopped answering its liveness probe"}
	default:
		return Restart{guard.Exit, fmt.Sprintf("exited with code %d", last.ExitCode)}
	}
}

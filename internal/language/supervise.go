package language

import (
	_ "embed"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
)

//go:embed supervise.sh
var superviseScript string

// Supervised returns a Container that runs a command under a shell, in place of the image's own.
func Supervised(command ...string) func(guard.Config) corev1.Container {
	return func(c guard.Config) corev1.Container {
		runtime := guard.Container(c)
		runtime.Command = append([]string{"sh", "-c", superviseScript, "start"}, command...)
		return runtime
	}
}

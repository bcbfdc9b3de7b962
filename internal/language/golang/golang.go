// Package golang runs Go functions on Fission's stock runtime, which loads them as plugins.
package golang

import (
	"embed"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

//go:embed start.sh
var startScript string

// Language describes Go. Its two images must have the same toolchain.
func Language() language.Language {
	return language.Language{
		Name:         "go",
		Aliases:      []string{"golang"},
		Image:        "ghcr.io/fission/go-env-1.26:1.34.0",
		BuilderImage: "ghcr.io/fission/go-builder-1.26:1.34.0",
		InlineFile:   "main.go",
		Extensions:   []string{".go"},
		Check:        Check,
		Build:        pluginBuild,
		// The build has made the guard, so only its settings are left to add.
		Guard:           func(c guard.Config) map[string][]byte { return guard.Files(embed.FS{}, c) },
		GuardEntrypoint: "Handler",
		PooledHead:      "0-functionapp.so",
		Container:       container,
	}
}

func container(c guard.Config) corev1.Container {
	runtime := guard.Container(c)
	runtime.Command = []string{"bash", "-c", startScript, "start"}
	// This fails only before a restart for a runaway call. The long timeout leaves a busy pod on the route.
	runtime.ReadinessProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromInt32(guard.HealthPort)}},
		PeriodSeconds: 1, TimeoutSeconds: 30, FailureThreshold: 1,
	}
	return runtime
}

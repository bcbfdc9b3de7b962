// Package nodejs runs JavaScript functions on Fission's stock Node.js runtime.
package nodejs

import (
	"embed"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

//go:embed guard/*.cjs
var sources embed.FS

//go:embed start.sh
var startScript string

//go:embed warm_up.cjs
var warmUpScript string

// Language describes Node.js.
func Language() language.Language {
	return language.Language{
		Name:            "nodejs",
		Aliases:         []string{"node", "node.js", "javascript", "js"},
		Image:           "ghcr.io/fission/node-env-22:1.35",
		BuilderImage:    "ghcr.io/fission/node-builder-22:1.35",
		Build:           build,
		InlineFile:      "main.js",
		Extensions:      extensions,
		Check:           check,
		Guard:           func(c guard.Config) map[string][]byte { return guard.Files(sources, c) },
		GuardEntrypoint: "_functionapp_guard.handler",
		Container:       container,
		WarmUp:          warmUp,
	}
}

func container(c guard.Config) corev1.Container {
	runtime := language.Supervised("sh", "-c", startScript, "start")(c)
	// The runtime's body parsers come before any function, and stop at 1 MiB by default.
	runtime.Env = append(runtime.Env,
		corev1.EnvVar{Name: "BODY_PARSER_LIMIT", Value: strconv.FormatInt(c.MaxRequestBytes, 10)})
	return runtime
}

func warmUp(runtime *corev1.Container) {
	runtime.Env = append(runtime.Env, corev1.EnvVar{Name: language.WarmUpVariable, Value: warmUpScript})
}

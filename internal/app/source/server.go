package source

import (
	"slices"
	"strconv"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

// fetcherPort is taken in every function pod, by Fission's fetcher.
const fetcherPort = 8000

func hasCode(code v1alpha1.Code) bool {
	return code.Inline != "" || len(code.Files) > 0 || code.ConfigMapRef != nil || code.Archive != nil
}

func checkServer(spec v1alpha1.FunctionAppSpec, lang language.Language) *v1alpha1.Failure {
	server := spec.Server
	switch {
	case server == nil:
		return nil
	case spec.Entrypoint != "":
		return invalidSettings("an app has a server or an entrypoint, not both; remove either")
	case len(server.Command) == 0 && (lang.Server.Command == nil || !hasCode(spec.Code)):
		return invalidSettings("server.command is missing; the guard starts the program, so write there what the image's ENTRYPOINT and CMD say")
	case len(server.Command) > 0 && server.Command[0] == "" || slices.ContainsFunc(server.Command, func(arg string) bool { return strings.Contains(arg, "\x00") }):
		return invalidSettings("server.command must start with a program's name, and hold no zero byte")
	case spec.Build != nil && !hasCode(spec.Code):
		return invalidSettings("there is no code to build; add code, or remove build")
	}
	for _, variable := range spec.Env {
		port, _ := strconv.Atoi(variable.Value)
		if variable.Name == "PORT" && variable.ValueFrom == nil && (port < 1 || port > 65535 || port == guard.Port || port == fetcherPort) {
			return invalidSettings("PORT must be a port other than %d and %d, which the pod uses itself; remove it, and the server gets 8080", fetcherPort, guard.Port)
		}
	}
	return nil
}

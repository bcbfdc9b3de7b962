//go:build unix

package local

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
)

// differences completes sentences about the app's settings that have no effect here, each with its cure if there is one.
func (a *app) differences(given map[string]string) (all []string) {
	spec := a.Spec
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	const filesCure = "have the code read that path from a variable, and point it at a folder of yours with --env"
	for _, name := range spec.Secrets {
		add(true, "Secret %s is not mounted at /secrets/%s/%[1]s; %[3]s", name, a.Namespace, filesCure)
	}
	for _, name := range spec.ConfigMaps {
		add(true, "ConfigMap %s is not mounted at /configs/%s/%[1]s; %[3]s", name, a.Namespace, filesCure)
	}
	for _, mount := range ptr.Deref(spec.Pod, v1alpha1.PodSettings{}).VolumeMounts {
		add(true, "volume %s is not mounted at %s; %s", mount.Name, mount.MountPath, filesCure)
	}
	for _, b := range source.Bindings(spec.Settings) {
		isGiven := slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(name string) bool { return strings.HasPrefix(name, b.Variable) })
		add(b.Key == "" && !b.Optional && !isGiven, "no variable comes from %s; give them with --env or --env-file", b.Object)
	}
	add(spec.Server != nil && slices.ContainsFunc(spec.Env, func(v v1alpha1.EnvVar) bool { return v.Name == "PORT" }),
		"PORT is a free port for each save, since two servers run side by side; make the server listen on $PORT")
	add(spec.Build != nil && spec.Build.Command != "", "build.command is not run; run it yourself, and see that no ignore file lists its output")
	add(spec.Runtime != nil || a.language.Variant != "", "the app's image is not used; the programs and libraries are this machine's")
	add(spec.Resources != nil, "resources limit nothing")
	add(spec.Pod != nil, "the settings in pod have no effect")
	add(len(spec.Schedules) > 0, "schedules do not fire")
	add(len(spec.Checks) > 0 || spec.Canary != nil, "a save takes all calls at once, without checks or a canary")
	routes := route.Wanted(&a.FunctionApp)
	add(slices.ContainsFunc(routes, func(r v1alpha1.RouteStatus) bool { return r.Host != "" }), "a route answers for every host")
	add(slices.ContainsFunc(routes, func(r v1alpha1.RouteStatus) bool { return r.CORS != nil }), "cors adds no headers, and the app gets the preflight requests")
	return all
}

package source

import (
	"cmp"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// builderVariables are set in every builder already.
var builderVariables = []string{"SRC_PKG", "DEPLOY_PKG", "FISSION_BUILDER_KEY", "FISSION_BUILDER_KEY_OLD", "FUNCTIONAPP_BUILD_SECRETS"}

// BuildSettings returns a build's variables and resources as Settings, so that the same checks apply to them.
func BuildSettings(settings v1alpha1.Settings) v1alpha1.Settings {
	if settings.Build == nil {
		return v1alpha1.Settings{}
	}
	return v1alpha1.Settings{Env: settings.Build.Env, Resources: settings.Build.Resources}
}

// AllReferences is References plus the objects that only the build needs.
func AllReferences(settings v1alpha1.Settings) []Reference {
	settings.Env = slices.Concat(settings.Env, BuildSettings(settings).Env)
	return References(settings)
}

func normalizedBuild(settings v1alpha1.Settings) *v1alpha1.Build {
	if settings.Build == nil {
		return nil
	}
	same := normalized(BuildSettings(settings))
	build := &v1alpha1.Build{Command: strings.TrimSpace(settings.Build.Command), Env: same.Env, Resources: same.Resources}
	if build.Command == "" && len(build.Env) == 0 && build.Resources == nil {
		return nil
	}
	return build
}

func checkBuild(settings v1alpha1.Settings) *v1alpha1.Failure {
	build := BuildSettings(settings)
	for _, variable := range build.Env {
		switch {
		case slices.Contains(builderVariables, variable.Name):
			return invalidSettings("every build is given the variable %s; remove it from build.env", variable.Name)
		case variable.ValueFrom != nil && variable.ValueFrom.FieldRef != nil:
			return invalidSettings("a build's output must not depend on its pod; remove the fieldRef of %s from build.env", variable.Name)
		case strings.ContainsAny(variable.Name, ".-"):
			return invalidSettings("a build runs under sh, which drops a variable named %s; use only letters, digits and _ in build.env", variable.Name)
		}
	}
	failure := checkResources(build.Resources)
	if failure != nil {
		failure.Message = "build." + failure.Message
	}
	return cmp.Or(checkReferences(build), failure)
}

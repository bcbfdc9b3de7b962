package source

import (
	"cmp"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// setForBuilds are the variables that every builder has already.
var setForBuilds = []string{"SRC_PKG", "DEPLOY_PKG", "FISSION_BUILDER_KEY", "FISSION_BUILDER_KEY_OLD", "FUNCTIONAPP_BUILD_SECRETS"}

// BuildSettings returns a build's variables and resources in the form of an instance's.
func BuildSettings(settings v1alpha1.Settings) v1alpha1.Settings {
	if settings.Build == nil {
		return v1alpha1.Settings{}
	}
	return v1alpha1.Settings{Env: settings.Build.Env, Resources: settings.Build.Resources}
}

// AllReferences is References with those of the build, which an instance can run without.
func AllReferences(settings v1alpha1.Settings) []Reference {
	settings.Env = slices.Concat(settings.Env, BuildSettings(settings).Env)
	return References(settings)
}

// generatesCode reports whether a build may write the files that are loaded, which leaves the static check nothing to go by.
func generatesCode(settings v1alpha1.Settings) bool {
	return settings.Build != nil && settings.Build.Command != ""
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
		case slices.Contains(setForBuilds, variable.Name):
			return invalidSettings("every build is given the variable %s; remove it from build.env", variable.Name)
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

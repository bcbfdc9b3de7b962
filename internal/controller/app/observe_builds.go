package app

import (
	"context"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard/redact"
	"functionapp.dev/operator/internal/kube/statuserr"
	"functionapp.dev/operator/internal/language/catalogue"
)

// observeBuilds returns the state of each build, by its name.
func observeBuilds(ctx context.Context, set *children.Set, store *storage.Client, inputs inputReader) (map[string]rollout.Build, error) {
	all := map[string]rollout.Build{}
	for name, objects := range set.Builds {
		observed := rollout.Build{Key: objects.Key, Stage: v1alpha1.BuildStartingBuilder, Ready: builderReady(objects), Pods: int32(len(objects.Pods))} //nolint:gosec // A build has few pods.
		switch pkg := objects.Package; {
		case hasOutput(set, objects) && !store.Lost(pkg.Spec.Deployment):
			observed.Stage = v1alpha1.BuildSucceeded
		case fission.BuildEnded(pkg) || pkg != nil && pkg.Status.BuildStatus == fv1.BuildStatusRunning:
			observed.Stage = v1alpha1.BuildRunning
		case pkg != nil || observed.Ready:
			observed.Stage = v1alpha1.BuildQueued
		}
		all[name] = observed
	}
	for _, release := range rollout.BuildsUnderWay(&set.App.Status) {
		name := release.Build.Name
		if observed, exists := all[name]; exists && observed.Stage != v1alpha1.BuildSucceeded {
			var err error
			if observed.Failure, err = buildFailure(ctx, set.Build(name), set.Revisions[release.Revision], inputs); err != nil {
				return nil, err
			}
			all[name] = observed
		}
	}
	return all, nil
}

func builderReady(objects *children.Build) bool {
	return slices.ContainsFunc(objects.Pods, func(pod corev1.Pod) bool { return fission.BuilderReady(&pod) })
}

// hasOutput reports whether a build has succeeded. A restored Package has no status, so only the checkpoint or an instance can tell.
func hasOutput(set *children.Set, objects *children.Build) bool {
	return fission.BuildSucceeded(objects.Package) || fission.BuildRestored(objects.Package) &&
		(set.Checkpoint != nil && set.Checkpoint.Names(objects.Package.Name) ||
			slices.ContainsFunc(set.App.Status.Instances, func(i v1alpha1.Instance) bool { return i.Build == objects.Key }))
}

// buildFailure returns why a build that has no usable output will get none, or nil.
func buildFailure(ctx context.Context, objects *children.Build, revision *v1alpha1.FunctionRevision, reader inputReader) (*v1alpha1.Failure, error) {
	job := buildJob(revision)
	switch {
	case fission.BuildSucceeded(objects.Package):
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "Fission's storage service lost the build's output"), nil
	case !fission.BuildEnded(objects.Package) || job == nil:
		return fission.BuilderBlocker(objects.Environment, objects.Deployment, objects.Pods), nil
	}
	if failure := fission.BuilderOutOfMemory(objects.Pods); failure != nil {
		return failure, nil
	}
	// The build itself hides the values that it was given. This also finds them escaped or encoded.
	values, err := reader.values(ctx, source.BuildSettings(revision.Spec.Settings))
	_, err = statuserr.Catch(err)
	secrets := redact.New(slices.Collect(maps.Values(values[inputs.SecretEnv])))
	return job.Explain(secrets.String(objects.Package.Status.BuildLog)), err
}

// buildJob returns nil for a revision that needs no build, or that is nil itself.
func buildJob(revision *v1alpha1.FunctionRevision) *build.Job {
	if revision == nil {
		return nil
	}
	language, _ := catalogue.For(revision.Spec.Language, revision.Spec.Settings)
	return build.For(revision.Spec, language)
}

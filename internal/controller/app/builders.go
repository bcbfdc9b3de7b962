package functionapp

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/fission"
)

// applyBuilds gives each build that is under way a builder, takes it from all others, and deletes the outputs that nothing needs.
func (p *pass) applyBuilds(ctx context.Context, obs rollout.Observation) error {
	var errs []error
	underWay := map[string]bool{}
	for _, release := range rollout.BuildsUnderWay(&p.app.Status) {
		if name := release.Build.Name; !underWay[name] {
			underWay[name] = true
			errs = append(errs, about(name, p.runBuild(ctx, obs, release)))
		}
	}
	if len(p.builds) == 0 {
		return errors.Join(errs...)
	}
	needed := p.neededOutputs()
	for name, objects := range p.builds {
		if objects.environment != nil && !underWay[name] {
			errs = append(errs, p.delete(ctx, objects.environment))
		}
		// The sweeper deletes its archives.
		if kept := underWay[name] || needed[objects.key] && p.usable(objects); objects.pkg != nil && !kept {
			errs = append(errs, p.delete(ctx, objects.pkg))
		}
	}
	return errors.Join(errs...)
}

func (p *pass) runBuild(ctx context.Context, obs rollout.Observation, release *v1alpha1.Release) error {
	objects, revision := p.buildOf(release.Build.Name), p.revisions[release.Revision]
	job := jobOf(revision)
	if job == nil {
		return nil
	}
	blueprint, _ := p.blueprint(revision) // Its language is known, or no build would have begun.
	if objects.environment == nil {
		builder := obs.Budget.BuilderResources(revision.Spec.Build)
		return p.create(ctx, blueprint.BuildEnvironment(release.Build, builder, obs.Budget.BuilderFetcher(builder)))
	}
	if objects.pkg != nil {
		return nil
	}
	code, ready, err := p.codeOf(ctx, revision)
	if !ready {
		return err
	}
	code, ready, err = p.pack(ctx, release.Build.Name, storage.Recipe{Base: code, Files: job.Files()})
	// For a Package that comes before its builder, Fission looks again only every five seconds.
	if !ready || !slices.ContainsFunc(objects.pods, func(pod corev1.Pod) bool { return fission.BuilderReady(&pod) }) {
		return err
	}
	return p.create(ctx, blueprint.BuildPackage(release.Build, code, job.Command(rollout.BuildDeadline(p.app, release.Build).Sub(obs.Now))))
}

// neededOutputs returns the keys of what instances run, and of what going back to a kept revision would.
func (p *pass) neededOutputs() map[string]bool {
	needed := map[string]bool{}
	if p.app.DeletionTimestamp != nil {
		return needed
	}
	for _, instance := range p.app.Status.Instances {
		needed[instance.Build] = true
	}
	for _, revision := range p.revisions {
		images, failure := p.Images.Choose(revision.Spec.Language, revision.Spec.Runtime)
		if job := jobOf(revision); job != nil && failure == nil {
			needed[job.Key(images.Builder)] = true
		}
	}
	return needed
}

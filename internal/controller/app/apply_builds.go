package app

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// buildApplier gives each build under way a builder, deletes all other builders, and deletes the outputs that nothing needs.
type buildApplier struct {
	set       *children.Set
	writer    *children.Writer
	templates templates
	packer    packer
}

func (a buildApplier) apply(ctx context.Context, obs rollout.Observation) error {
	var errs []error
	underWay := sets.New[string]()
	for _, release := range rollout.BuildsUnderWay(&a.set.App.Status) {
		if name := release.Build.Name; !underWay.Has(name) {
			underWay.Insert(name)
			errs = append(errs, statuserr.About(name, a.run(ctx, obs, release)))
		}
	}
	if len(a.set.Builds) == 0 {
		return errors.Join(errs...)
	}
	needed := neededOutputs(a.set, a.templates)
	for name, objects := range a.set.Builds {
		if underWay.Has(name) {
			continue
		}
		if objects.Environment != nil {
			errs = append(errs, a.writer.Delete(ctx, objects.Environment))
		}
		// The source controller deletes the Package's archives.
		if objects.Package != nil && (!needed.Has(objects.Key) || obs.Builds[name].Stage != v1alpha1.BuildSucceeded) {
			errs = append(errs, a.writer.Delete(ctx, objects.Package))
		}
	}
	return errors.Join(errs...)
}

func (a buildApplier) run(ctx context.Context, obs rollout.Observation, release *v1alpha1.Release) error {
	objects, revision := a.set.Build(release.Build.Name), a.set.Revisions[release.Revision]
	job := buildJob(revision)
	if job == nil {
		return nil
	}
	template, _ := a.templates.of(revision) // Its language is known, or no build would have begun.
	if objects.Environment == nil {
		if err := a.isolateBuilders(ctx); err != nil {
			return err
		}
		resources := obs.Budget.BuilderResources(revision.Spec.Build)
		return a.writer.Create(ctx, template.BuildEnvironment(release.Build, resources, obs.Budget.BuilderFetcher(resources)))
	}
	if objects.Package != nil {
		return nil
	}
	code, err := a.packer.code(ctx, revision)
	if code == nil {
		return err
	}
	code, err = a.packer.pack(ctx, release.Build.Name, storage.Recipe{Base: *code, Files: job.Files()})
	// If a Package comes before its builder, Fission looks at it again only every five seconds.
	if code == nil || !builderReady(objects) {
		return err
	}
	return a.writer.Create(ctx, template.BuildPackage(release.Build, *code, job.Command(rollout.BuildDeadline(a.set.App, release.Build).Sub(obs.Now))))
}

// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=create;update

// isolateBuilders comes before each builder, and so also undoes any edit. The policy is not cached.
func (a buildApplier) isolateBuilders(ctx context.Context) error {
	policy := fission.BuilderPolicy(a.set.App, a.writer.Fission.Namespace())
	return a.writer.Do(ctx, "writing", policy, func() error {
		err := a.writer.Client.Update(ctx, policy)
		if apierrors.IsNotFound(err) {
			return a.writer.Client.Create(ctx, policy)
		}
		return err
	})
}

// neededOutputs returns the keys of the builds that instances run, or that a rollback to a stored revision would run.
func neededOutputs(set *children.Set, templates templates) sets.Set[string] {
	needed := sets.New[string]()
	if set.App.DeletionTimestamp != nil {
		return needed
	}
	for _, instance := range set.App.Status.Instances {
		needed.Insert(instance.Build)
	}
	for _, revision := range set.Revisions {
		chosen, refused := templates.Images.Choose(revision.Spec.Language, revision.Spec.Runtime)
		if job := buildJob(revision); job != nil && refused == nil {
			needed.Insert(job.Key(chosen.Builder, templates.architecture(revision)))
		}
	}
	return needed
}

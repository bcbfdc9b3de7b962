package functionapp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/fission"
)

// buildInstances creates the objects of each live instance, and puts back those that someone deleted or edited.
func (p *pass) buildInstances(ctx context.Context, obs rollout.Observation) error {
	var errs []error
	for _, instance := range p.app.Status.Instances {
		revision := p.revisions[instance.Revision]
		if !rollout.Live(instance) || revision == nil {
			continue
		}
		if blueprint, failure := p.blueprint(revision); failure == nil {
			b := assembly{p, blueprint, instance, p.objectsOf(instance.Name)}
			errs = append(errs, about(instance.Name, b.build(ctx, obs.MaxReplicas)))
		}
	}
	return errors.Join(errs...)
}

// assembly is the making of one instance.
type assembly struct {
	*pass
	blueprint fission.Blueprint
	instance  v1alpha1.Instance
	objects   *instanceObjects
}

func (b assembly) build(ctx context.Context, maxReplicas int32) error {
	complete, err := b.copyInputs(ctx)
	if err != nil || !complete && b.instance.State == v1alpha1.InstanceStarting {
		return err
	}
	if err := b.ensureEnvironment(ctx); err != nil {
		return err
	}
	if err := b.ensurePackage(ctx); err != nil {
		return err
	}
	if err := b.ensureFunction(ctx, maxReplicas); err != nil {
		return err
	}
	return b.wake(ctx)
}

// copyInputs reports whether all copies exist. If an original is missing, the next pass says so.
func (b assembly) copyInputs(ctx context.Context) (bool, error) {
	missing := slices.DeleteFunc(inputs.Parts(b.app.Namespace, b.blueprint.Revision.Spec.Settings), func(part inputs.Part) bool {
		return b.objects.copies[part.CopyName(b.instance.Name)] != nil
	})
	if len(missing) == 0 {
		return true, nil
	}
	values, failure, err := b.readInputs(ctx, b.blueprint.Revision.Spec.Settings)
	if failure != nil || err != nil {
		return false, err
	}
	for _, part := range missing {
		if err := b.create(ctx, b.blueprint.Copy(b.instance, part, values[part.Name])); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (b assembly) ensureEnvironment(ctx context.Context) error {
	if b.instance.Pooled() {
		return b.ensurePool(ctx)
	}
	switch live := b.objects.environment; {
	case live == nil:
		return b.createChild(ctx, b.blueprint.Environment(b.instance))
	case fission.Edited(live):
		return b.putBack(ctx, live, b.blueprint.Environment(b.instance))
	default:
		return b.dropLateLabels(ctx, live)
	}
}

// ensurePackage leaves one whose archive is lost: Fission would roll the pods onto code that nobody has verified.
func (b assembly) ensurePackage(ctx context.Context) error {
	live := b.objects.pkg
	if live != nil && (!fission.Edited(live) || !b.mayHeal(live)) {
		return nil
	}
	code, ready, err := b.codeToServe(ctx)
	if !ready {
		return err
	}
	copies, err := b.readCopies(ctx, b.instance, b.blueprint.Revision)
	if err != nil {
		return err
	}
	guard := b.blueprint.GuardFiles(b.instance, slices.Sorted(maps.Keys(copies[inputs.SecretEnv])))
	recipe := storage.Recipe{Base: code, Files: guard}
	if b.instance.Pooled() {
		recipe.Head = b.blueprint.Language.PooledHead
	}
	archive, ready, err := b.pack(ctx, b.instance.Name, recipe)
	if !ready {
		return err
	}
	wanted := b.blueprint.Package(b.instance, archive)
	if live == nil {
		return b.createChild(ctx, wanted)
	}
	return b.putBack(ctx, live, wanted)
}

func (b assembly) ensureFunction(ctx context.Context, maxReplicas int32) error {
	live, wanted := b.objects.function, b.blueprint.Function(b.instance, maxReplicas)
	if live == nil {
		// A pod that starts before Fission has looked at its Package never loads.
		if pkg := b.objects.pkg; pkg == nil || !fission.Fetchable(pkg) {
			return nil
		}
		return b.createChild(ctx, wanted)
	}
	switch {
	case live.DeletionTimestamp != nil:
		return nil
	case fission.FunctionEdited(live, wanted):
		fission.KeepRunning(wanted, live)
		return b.putBack(ctx, live, wanted)
	case fission.Rescale(live, wanted):
		return b.rewrite(ctx, live)
	}
	return b.dropLateLabels(ctx, live)
}

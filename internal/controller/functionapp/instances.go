package functionapp

import (
	"context"
	"errors"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/inputs"
	"functionapp.dev/operator/internal/rollout"
	"functionapp.dev/operator/internal/storage"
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
			errs = append(errs, b.build(ctx, obs.MaxReplicas))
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
	live := b.objects.environment
	if live != nil && !fission.DropLateLabels(live, b.objects.deployment) && !fission.Edited(live) {
		return nil
	}
	wanted := b.blueprint.Environment(b.instance)
	if live == nil {
		return b.createChild(ctx, wanted)
	}
	live.Spec = wanted.Spec
	return b.putBack(ctx, live, wanted)
}

func (b assembly) ensurePackage(ctx context.Context) error {
	live := b.objects.pkg
	if live != nil && !fission.Edited(live) && !b.Storage.Lost(live.Spec.Deployment) {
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
	live.Spec = wanted.Spec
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
	// Fission writes the Package's version here, and a change of it rolls the pods.
	wanted.Spec.Package.PackageRef.ResourceVersion = live.Spec.Package.PackageRef.ResourceVersion
	relabelled := fission.DropLateLabels(live, b.objects.deployment)
	if live.DeletionTimestamp != nil || !relabelled && equality.Semantic.DeepEqual(live.Spec, wanted.Spec) {
		return nil
	}
	rescaled := live.Spec.DeepCopy()
	rescaled.InvokeStrategy = wanted.Spec.InvokeStrategy
	live.Spec = wanted.Spec
	if !relabelled && equality.Semantic.DeepEqual(*rescaled, wanted.Spec) {
		return b.update(ctx, live)
	}
	return b.putBack(ctx, live, wanted)
}

func (b assembly) createChild(ctx context.Context, child client.Object) error {
	err := b.create(ctx, child)
	if err == nil && b.instance.Served {
		b.tellHealed(child, "deleted")
	}
	return err
}

// putBack writes an object whose spec has been set right again.
func (b assembly) putBack(ctx context.Context, live, wanted client.Object) error {
	harm := "edited"
	if _, isPackage := live.(*fv1.Package); isPackage {
		harm = "edited or lost its archive"
	}
	claim(live, wanted)
	live.SetAnnotations(merged(live.GetAnnotations(), wanted.GetAnnotations()))
	err := b.update(ctx, live)
	if err == nil {
		b.tellHealed(live, harm)
	}
	return err
}

func (p *pass) tellHealed(child client.Object, harm string) {
	p.events.Eventf(p.app, child, corev1.EventTypeWarning, "Healed", "Reconcile", "%s was %s, and is put back", describe(child), harm)
}

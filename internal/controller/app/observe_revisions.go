package app

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// revisionObserver finds what a new instance of each revision would be made of.
type revisionObserver struct {
	set       *children.Set
	templates templates
	scale     quota.Scale
	inputs    inputReader
}

// observe describes every revision. It also sets SameInputs in the observation's instances.
func (o revisionObserver) observe(ctx context.Context, obs *rollout.Observation) (map[string]rollout.Revision, error) {
	all := map[string]rollout.Revision{}
	for name, stored := range o.set.Revisions {
		var revision rollout.Revision
		if obs.MayRun(name) {
			var err error
			revision, err = o.observeMakeup(ctx, obs, stored)
			if revision.Failure, err = statuserr.Catch(err); err != nil {
				return nil, err
			}
		}
		revision.Version, revision.Timeout, revision.Status = stored.Spec.Version, stored.Spec.Timeout.Or(rollout.DefaultTimeout), stored.Status
		revision.LoadTimeout = stored.Spec.LoadTimeout.Or(0)
		all[name] = revision
	}
	return all, nil
}

func (o revisionObserver) observeMakeup(ctx context.Context, obs *rollout.Observation, stored *v1alpha1.FunctionRevision) (revision rollout.Revision, err error) {
	template, unknown := o.templates.of(stored)
	images, refused := o.templates.Images.Choose(stored.Spec.Language, stored.Spec.Runtime)
	if failure := cmp.Or(unknown, refused, o.templates.Allowed.Check(stored.Spec.Pod)); failure != nil {
		return revision, statuserr.From(failure)
	}
	if err := o.inputs.checkClaims(ctx, stored.Spec.Pod); err != nil {
		return revision, err
	}
	makeup := &revision.Makeup
	revision.Resources = template.Resources
	makeup.Image, makeup.Guard, makeup.IdleSeconds = images.Runtime, template.GuardDigest(), int32(o.scale.IdleTimeout.Seconds())
	makeup.Concurrency = o.scale.Concurrency
	job := buildJob(stored)
	if job != nil {
		makeup.Architecture = o.templates.architecture(stored)
	}

	if o.scale.Pooled {
		makeup.Pool, makeup.MaxPods = template.PoolDigest(makeup.Architecture), o.scale.MaxReplicas
		if pool, err := children.GetFission[fv1.Environment](ctx, o.inputs.Clients, client.ObjectKey{Namespace: stored.Namespace, Name: fission.PoolName(*makeup)}); err != nil {
			return revision, err
		} else if pool == nil {
			revision.PoolPods = template.PoolSize
		}
	}
	if job != nil {
		makeup.Build, makeup.Builder = job.Key(images.Builder, makeup.Architecture), images.Builder
		revision.Build = rollout.BuildNeeds{Language: stored.Spec.Language, Cause: job.Cause(), Resources: obs.Budget.BuilderResources(stored.Spec.Build)}
		revision.Build.Keys = map[string]string{images.Builder: makeup.Build}
		for _, instance := range obs.App.Status.Instances {
			if instance.Revision == stored.Name && instance.Builder != images.Builder {
				revision.Build.Keys[instance.Builder] = job.Key(instance.Builder, makeup.Architecture)
			}
		}
		if !obs.Built(makeup.Build) {
			_, err = o.inputs.values(ctx, source.BuildSettings(stored.Spec.Settings))
			if revision.Build.Failure, err = statuserr.Catch(err); err != nil {
				return revision, err
			}
		}
	}
	if makeup.Inputs, err = o.inputs.versions(ctx, stored.Spec.Settings); makeup.Inputs == "" || err != nil {
		return revision, err
	}
	return revision, o.compareInputs(ctx, obs, stored, makeup.Inputs)
}

// compareInputs finds the instances whose Secrets and ConfigMaps were written but kept their values.
// It reads the values only if no live instance has seen their present versions.
func (o revisionObserver) compareInputs(ctx context.Context, obs *rollout.Observation, revision *v1alpha1.FunctionRevision, versions string) error {
	own := slices.DeleteFunc(slices.Clone(obs.App.Status.Instances), func(i v1alpha1.Instance) bool {
		return i.Revision != revision.Name || i.State == v1alpha1.InstanceRemoving
	})
	if slices.ContainsFunc(own, func(i v1alpha1.Instance) bool { return i.Inputs == versions && rollout.Live(i) }) {
		return nil
	}
	values, err := o.inputs.values(ctx, revision.Spec.Settings)
	if err != nil {
		return err
	}
	if len(source.VolumeReferences(revision.Spec.Pod)) > 0 {
		return nil // A volume has no copy to compare with.
	}
	restored := ""
	if obs.App.Status.Restoring {
		restored = obs.Checkpoint.InstanceOf(revision.Name)
		own = append(own, v1alpha1.Instance{Name: restored})
	}
	for _, instance := range own {
		observed, exists := obs.Instances[instance.Name]
		if !exists {
			continue
		}
		copies, err := o.inputs.copies(ctx, instance.Name, revision)
		if err != nil {
			return err
		}
		if instance.Name == restored {
			// A copy that has not been restored is made from the present values.
			all := maps.Clone(values)
			maps.Copy(all, copies)
			copies = all
		}
		observed.SameInputs = maps.EqualFunc(values, copies, func(a, b inputs.Data) bool { return maps.EqualFunc(a, b, bytes.Equal) })
		obs.Instances[instance.Name] = observed
	}
	return nil
}

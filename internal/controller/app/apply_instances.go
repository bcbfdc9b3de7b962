package app

import (
	"context"
	"errors"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// instanceApplier creates the objects of each live instance, and puts back those that someone has deleted or edited.
type instanceApplier struct {
	set       *children.Set
	writer    *children.Writer
	templates templates
	inputs    inputReader
	healer    healer
	packer    packer
}

// desiredInstance is an instance, with the template of its objects and those of them that exist.
type desiredInstance struct {
	v1alpha1.Instance
	template fission.Template
	live     *children.Instance
}

func (a instanceApplier) apply(ctx context.Context, obs rollout.Observation) error {
	var errs []error
	for _, instance := range a.set.App.Status.Instances {
		revision := a.set.Revisions[instance.Revision]
		if !rollout.Live(instance) || revision == nil {
			continue
		}
		if template, failure := a.templates.of(revision); failure == nil {
			errs = append(errs, statuserr.About(instance.Name, a.ensureObjects(ctx, obs, desiredInstance{instance, template, a.set.Instance(instance.Name)})))
		}
	}
	return errors.Join(errs...)
}

func (a instanceApplier) ensureObjects(ctx context.Context, obs rollout.Observation, instance desiredInstance) error {
	// If a Secret or ConfigMap is missing, the next observation says so. A serving instance is healed without it.
	missing, err := statuserr.Catch(a.ensureSecrets(ctx, instance))
	if err != nil || missing != nil && instance.State == v1alpha1.InstanceStarting {
		return err
	}
	instance.Replicas = heldReplicas(instance.Instance, instance.live)
	if instance.Guard != instance.template.GuardDigest() {
		return a.tendOutdated(ctx, instance, obs.MaxReplicas)
	}
	if err := a.ensureEnvironment(ctx, instance); err != nil {
		return err
	}
	if err := a.ensurePackage(ctx, obs, instance); err != nil {
		return err
	}
	return a.ensureFunction(ctx, instance, obs.MaxReplicas)
}

// heldReplicas is the Function's minimum, which keeps the HorizontalPodAutoscaler from removing pods that the calls need.
// It rises only with the ready pods, since the executor may delete a Deployment that does not reach its minimum.
func heldReplicas(instance v1alpha1.Instance, live *children.Instance) int32 {
	var ready int32
	for i := range live.Pods {
		if fission.PodReady(&live.Pods[i]) {
			ready++
		}
	}
	if live.Function != nil {
		ready = max(ready, int32(live.Function.Spec.InvokeStrategy.ExecutionStrategy.MinScale)) //nolint:gosec // It is compared with a bounded count.
	}
	return max(instance.Replicas, min(instance.DesiredReplicas, ready))
}

// tendOutdated writes nothing that depends on the guard, for an instance that has an earlier one. If that is not enough, the rollout replaces it.
func (a instanceApplier) tendOutdated(ctx context.Context, instance desiredInstance, maxReplicas int32) error {
	if environment := instance.live.Environment; environment != nil && !fission.Edited(environment) {
		if err := a.healer.dropLateLabels(ctx, environment, instance.live.Deployment); err != nil {
			return err
		}
	}
	switch live := instance.live.Function; {
	case !a.set.Callable(instance.Name) || fission.Edited(live):
		return nil
	case fission.Rescale(live, fission.WithScaleOf(live, instance.template.Function(instance.Instance, maxReplicas))):
		return a.healer.update(ctx, live)
	default:
		return a.healer.dropLateLabels(ctx, live, instance.live.Deployment)
	}
}

// ensureSecrets gives an instance its own copies of the Secrets and ConfigMaps that it reads.
func (a instanceApplier) ensureSecrets(ctx context.Context, instance desiredInstance) error {
	settings := instance.template.Revision.Spec.Settings
	missing := slices.DeleteFunc(inputs.Parts(a.set.App.Namespace, settings), func(part inputs.Part) bool {
		return instance.live.Secrets[part.CopyName(instance.Name)] != nil
	})
	if len(missing) == 0 {
		return nil
	}
	values, err := a.inputs.values(ctx, settings)
	if err != nil {
		return err
	}
	for _, part := range missing {
		if err := a.writer.Create(ctx, instance.template.InputSecret(instance.Instance, part, values[part.Name])); err != nil {
			return err
		}
	}
	return nil
}

func (a instanceApplier) ensureEnvironment(ctx context.Context, instance desiredInstance) error {
	switch live := instance.live.Environment; {
	case instance.Pooled():
		return a.ensurePool(ctx, instance)
	case live == nil:
		return a.healer.create(ctx, instance.template.Environment(instance.Instance), instance.Served)
	case fission.Edited(live):
		return a.healer.resetSpec(ctx, live, instance.template.Environment(instance.Instance))
	default:
		return a.healer.dropLateLabels(ctx, live, instance.live.Deployment)
	}
}

// ensurePackage leaves a Package whose archive is lost, because Fission would roll the pods onto code that nobody has verified.
func (a instanceApplier) ensurePackage(ctx context.Context, obs rollout.Observation, instance desiredInstance) error {
	live, template := instance.live.Package, instance.template
	if live != nil && (!fission.Edited(live) || a.healer.postpone(live)) {
		return nil
	}
	code, err := a.codeToServe(ctx, obs, instance)
	if code == nil {
		return err
	}
	copies, err := a.inputs.copies(ctx, instance.Name, template.Revision)
	if err != nil {
		return err
	}
	recipe := storage.Recipe{
		Base: *code, Derive: template.Language.Derive,
		Files: template.GuardFiles(instance.Instance, slices.Sorted(maps.Keys(copies[inputs.SecretEnv]))),
	}
	switch packed, err := a.packer.pack(ctx, instance.Name, recipe); {
	case packed == nil:
		return err
	case live == nil:
		return a.healer.create(ctx, template.Package(instance.Instance, *packed), instance.Served)
	default:
		return a.healer.resetSpec(ctx, live, template.Package(instance.Instance, *packed))
	}
}

// codeToServe returns the zip to which the guard's configuration is added, or nil if it is not ready.
func (a instanceApplier) codeToServe(ctx context.Context, obs rollout.Observation, instance desiredInstance) (*fv1.Archive, error) {
	if instance.Build == "" {
		return a.packer.code(ctx, instance.template.Revision)
	}
	for _, name := range slices.Sorted(maps.Keys(obs.Builds)) {
		if build := obs.Builds[name]; build.Key == instance.Build && build.Stage == v1alpha1.BuildSucceeded {
			return &a.set.Build(name).Package.Spec.Deployment, nil
		}
	}
	return nil, nil
}

func (a instanceApplier) ensureFunction(ctx context.Context, instance desiredInstance, maxReplicas int32) error {
	live, desired := instance.live.Function, instance.template.Function(instance.Instance, maxReplicas)
	switch pkg := instance.live.Package; {
	case live == nil && (pkg == nil || !fission.Fetchable(pkg)):
		return nil // A pod that starts before Fission has looked at its Package never loads.
	case live == nil:
		return a.healer.create(ctx, desired, instance.Served)
	case live.DeletionTimestamp != nil:
		return nil
	case fission.FunctionEdited(live, desired):
		fission.PreserveLiveFields(&desired.Spec, live.Spec)
		return a.healer.resetSpec(ctx, live, desired)
	case fission.Rescale(live, desired):
		return a.healer.update(ctx, live)
	}
	return a.healer.dropLateLabels(ctx, live, instance.live.Deployment)
}

package functionapp

import (
	"context"
	"maps"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/language/catalogue"
)

// buildObjects are those of a build's objects that exist.
type buildObjects struct {
	key         string
	environment *fv1.Environment
	pkg         *fv1.Package

	// Fission makes these.
	deployment *appsv1.Deployment
	pods       []corev1.Pod
}

// buildOf never returns nil.
func (c *children) buildOf(name string) *buildObjects {
	if c.builds[name] == nil {
		c.builds[name] = &buildObjects{}
	}
	return c.builds[name]
}

// readBuilds picks the builds from an app's Environments and Packages, and finds their builders.
func (p *pass) readBuilds(ctx context.Context, environments []fv1.Environment, packages []fv1.Package) error {
	p.builds = map[string]*buildObjects{}
	of := func(object client.Object) *buildObjects {
		key := object.GetLabels()[v1alpha1.BuildLabel]
		if key == "" || !metav1.IsControlledBy(object, p.app) {
			return &buildObjects{}
		}
		objects := p.buildOf(object.GetName())
		objects.key = key
		return objects
	}
	for i := range environments {
		of(&environments[i]).environment = &environments[i]
	}
	for i := range packages {
		of(&packages[i]).pkg = &packages[i]
	}
	if len(p.builds) == 0 {
		return nil
	}
	var (
		deployments appsv1.DeploymentList
		pods        corev1.PodList
	)
	err := p.listChildren(ctx, p.Fission.Reader(), &deployments, &pods)
	for i := range deployments.Items {
		p.buildOf(deployments.Items[i].Labels[fission.BuilderNameLabel]).deployment = &deployments.Items[i]
	}
	for _, pod := range pods.Items {
		objects := p.buildOf(pod.Labels[fission.BuilderNameLabel])
		objects.pods = append(objects.pods, pod)
	}
	return err
}

// usable reports whether a build has left an output that still exists.
func (p *pass) usable(objects *buildObjects) bool {
	// A restored Package has no status, so only the checkpoint or an instance can tell that its build worked.
	restored := fission.BuildRestored(objects.pkg) && (p.saved != nil && p.saved.Names(objects.pkg.Name) ||
		slices.ContainsFunc(p.app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Build == objects.key }))
	return (restored || fission.BuildSucceeded(objects.pkg)) && !p.Storage.Lost(objects.pkg.Spec.Deployment)
}

// outputOf returns the zip that a build with this key has made.
func (p *pass) outputOf(key string) (fv1.Archive, bool) {
	for _, name := range slices.Sorted(maps.Keys(p.builds)) {
		if objects := p.builds[name]; objects.key == key && p.usable(objects) {
			return objects.pkg.Spec.Deployment, true
		}
	}
	return fv1.Archive{}, false
}

func (p *pass) observeBuilds(ctx context.Context, obs *rollout.Observation) error {
	obs.Builds = map[string]rollout.Build{}
	for name, objects := range p.builds {
		facts := rollout.Build{Key: objects.key, Stage: v1alpha1.BuildStartingBuilder}
		for i := range objects.pods {
			facts.Pods++
			facts.Ready = facts.Ready || fission.BuilderReady(&objects.pods[i])
		}
		switch pkg := objects.pkg; {
		case p.usable(objects):
			facts.Stage = v1alpha1.BuildSucceeded
		case fission.BuildEnded(pkg) || pkg != nil && pkg.Status.BuildStatus == fv1.BuildStatusRunning:
			facts.Stage = v1alpha1.BuildRunning
		case pkg != nil || facts.Ready:
			facts.Stage = v1alpha1.BuildQueued
		}
		obs.Builds[name] = facts
	}
	for _, release := range rollout.BuildsUnderWay(&p.app.Status) {
		facts, exists := obs.Builds[release.Build.Name]
		if !exists || facts.Stage == v1alpha1.BuildSucceeded {
			continue
		}
		var err error
		if facts.Failure, err = p.buildFailure(ctx, release); err != nil {
			return err
		}
		obs.Builds[release.Build.Name] = facts
	}
	p.strandCodeless(obs)
	return nil
}

// strandCodeless marks the instances that only a new one can give their code back: those whose archive
// is lost, and those that have lost both their Package and the output that it could be made from again.
func (p *pass) strandCodeless(obs *rollout.Observation) {
	for _, instance := range p.app.Status.Instances {
		facts, exists := obs.Instances[instance.Name]
		if !exists {
			continue
		}
		switch pkg := p.objectsOf(instance.Name).pkg; {
		case pkg == nil || fission.Edited(pkg):
			facts.Stranded = facts.Stranded || instance.Build != "" && !obs.Built(instance.Build)
		case p.Storage.Lost(pkg.Spec.Deployment):
			facts.Stranded = true
			if instance.State == v1alpha1.InstanceStarting {
				facts.Failure = v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable, "Fission's storage service has lost the code of the new pods; the operator stores it again")
			}
		}
		obs.Instances[instance.Name] = facts
	}
}

func (p *pass) buildFailure(ctx context.Context, release *v1alpha1.Release) (*v1alpha1.Failure, error) {
	objects, revision := p.buildOf(release.Build.Name), p.revisions[release.Revision]
	job := jobOf(revision)
	switch {
	case fission.BuildSucceeded(objects.pkg):
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "Fission's storage service lost the build's output"), nil
	case !fission.BuildEnded(objects.pkg) || job == nil:
		return fission.BuilderObstacle(objects.environment, objects.deployment, objects.pods), nil
	}
	if failure := fission.BuilderOutOfMemory(objects.pods); failure != nil {
		return failure, nil
	}
	// The build itself hides the values that it was given; this also finds them escaped or encoded.
	values, _, err := p.readInputs(ctx, source.BuildSettings(revision.Spec.Settings))
	redact := inputs.Redactor(slices.Collect(maps.Values(values[inputs.SecretEnv])))
	return job.Explain(redact(objects.pkg.Status.BuildLog)), err
}

// jobOf returns nil for a revision that is not built, or is nil itself.
func jobOf(revision *v1alpha1.FunctionRevision) *build.Job {
	if revision == nil {
		return nil
	}
	language, _ := catalogue.Find(revision.Spec.Language)
	return build.For(revision.Spec, language)
}

// observeBuildNeeds adds to a revision the build that an instance started now would run the output of.
func (p *pass) observeBuildNeeds(ctx context.Context, obs *rollout.Observation, stored *v1alpha1.FunctionRevision, builder string, revision *rollout.Revision) (err error) {
	job := jobOf(stored)
	if job == nil {
		return nil
	}
	revision.Makeup.Build, revision.Makeup.Builder = job.Key(builder), builder
	revision.Build = rollout.BuildNeeds{Language: stored.Spec.Language, Cause: job.Cause(), Resources: obs.Budget.BuilderResources(stored.Spec.Build)}
	if !obs.Built(revision.Makeup.Build) {
		_, revision.Build.Failure, err = p.readInputs(ctx, source.BuildSettings(stored.Spec.Settings))
	}
	return err
}

// builderPods returns those of all apps in the namespace.
func (p *pass) builderPods(ctx context.Context) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := p.Fission.Reader().List(ctx, &pods, client.InNamespace(p.app.Namespace), client.UnsafeDisableDeepCopy)
	return pods.Items, err
}

// codeToServe returns the zip that an instance's guard is added to. If it is not ready, the app is woken once it is.
func (b assembly) codeToServe(ctx context.Context) (code fv1.Archive, ready bool, err error) {
	if b.instance.Build == "" {
		return b.codeOf(ctx, b.blueprint.Revision)
	}
	code, ready = b.outputOf(b.instance.Build)
	return code, ready, nil
}

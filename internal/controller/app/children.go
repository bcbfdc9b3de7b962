package functionapp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/podphase"
)

// children are the objects that belong to an app, by name.
type children struct {
	revisions map[string]*v1alpha1.FunctionRevision
	instances map[string]*instanceObjects
	triggers  map[string]*fv1.HTTPTrigger
	pools     map[string]pool
	builds    map[string]*buildObjects
	// callers are the timer, queue and watch triggers that have the app's label, its own or not.
	callers []client.Object
	// orphaned says that the app is deleted with --cascade=orphan, which alone leaves revisions without an owner.
	orphaned bool
}

// instanceObjects are those of an instance's objects that exist.
type instanceObjects struct {
	revision    string
	environment *fv1.Environment
	pkg         *fv1.Package
	function    *fv1.Function
	copies      map[string]*metav1.PartialObjectMetadata

	// Fission makes these. Pods that are being deleted are left out.
	deployment *appsv1.Deployment
	pods       []corev1.Pod
}

// objectsOf never returns nil.
func (c *children) objectsOf(instance string) *instanceObjects {
	if objects := c.instances[instance]; objects != nil {
		return objects
	}
	return &instanceObjects{}
}

// callable reports whether a trigger may name an instance's Function.
func (c *children) callable(instance string) bool {
	function := c.objectsOf(instance).function
	return function != nil && function.DeletionTimestamp == nil
}

func (c *children) revisionNames() []string { return slices.Sorted(maps.Keys(c.revisions)) }

func (p *pass) listChildren(ctx context.Context, reader client.Reader, lists ...client.ObjectList) error {
	var errs []error
	for _, list := range lists {
		errs = append(errs, reader.List(ctx, list, client.InNamespace(p.app.Namespace), client.MatchingFields{fission.AppIndex: p.app.Name}))
	}
	return errors.Join(errs...)
}

func (p *pass) readChildren(ctx context.Context) error {
	p.children = children{
		revisions: map[string]*v1alpha1.FunctionRevision{}, instances: map[string]*instanceObjects{}, triggers: map[string]*fv1.HTTPTrigger{},
	}
	var (
		revisions    v1alpha1.FunctionRevisionList
		copies       = metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
		deployments  appsv1.DeploymentList
		pods         corev1.PodList
		environments fv1.EnvironmentList
		packages     fv1.PackageList
		functions    fv1.FunctionList
		triggers     fv1.HTTPTriggerList
	)
	err := p.listChildren(ctx, p.cache, &revisions, &copies, &deployments, &pods)
	if err == nil && p.Fission.Installed() {
		err = p.listChildren(ctx, p.Fission.Reader(), &environments, &packages, &functions, &triggers)
		err = errors.Join(err, p.readCallers(ctx))
	}
	if err = errors.Join(err, p.recognise(&revisions, &copies, &environments, &packages, &functions, &triggers)); err != nil {
		return err
	}

	for i := range revisions.Items {
		if revision := &revisions.Items[i]; metav1.IsControlledBy(revision, p.app) {
			p.revisions[revision.Name] = revision
		} else if slices.ContainsFunc(p.app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == revision.Name }) {
			p.orphaned = true
		}
	}
	for i := range triggers.Items {
		// A trigger that an earlier app of this name left behind still has traffic, and is taken over in place.
		if trigger := &triggers.Items[i]; metav1.IsControlledBy(trigger, p.app) || p.app.DeletionTimestamp == nil && fission.NamedFor(trigger, p.app) {
			p.triggers[trigger.Name] = trigger
		}
	}
	sortInto(p, environments.Items, func(to *instanceObjects, o *fv1.Environment) { to.environment = o })
	sortInto(p, packages.Items, func(to *instanceObjects, o *fv1.Package) { to.pkg = o })
	sortInto(p, functions.Items, func(to *instanceObjects, o *fv1.Function) { to.function = o })
	sortInto(p, copies.Items, func(to *instanceObjects, o *metav1.PartialObjectMetadata) {
		o.TypeMeta = metadataOf("Secret").TypeMeta
		to.copies[o.Name] = o
	})
	fromPools, err := p.readPools(ctx)
	fromPools = slices.DeleteFunc(fromPools, func(a corev1.Pod) bool {
		return slices.ContainsFunc(pods.Items, func(b corev1.Pod) bool { return a.UID == b.UID })
	})
	p.attachWorkloads(deployments.Items, append(pods.Items, fromPools...))
	return errors.Join(err, p.readBuilds(ctx, environments.Items, packages.Items))
}

// owns also holds for an instance's objects once foreground deletion has taken the app off their owners.
func (p *pass) owns(object client.Object, instance string) bool {
	return metav1.IsControlledBy(object, p.app) || p.app.DeletionTimestamp != nil && !p.orphaned &&
		slices.ContainsFunc(p.app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Name == instance })
}

// sortInto hands each object that the app owns to its instance. One that has
// lost its owner or instance label counts as missing, and is claimed back when it is created.
func sortInto[T any, P interface {
	*T
	client.Object
}](p *pass, items []T, put func(*instanceObjects, P)) {
	for i := range items {
		object := P(&items[i])
		name := object.GetLabels()[v1alpha1.InstanceLabel]
		if name == "" || !p.owns(object, name) || !strings.HasPrefix(object.GetName(), name) {
			continue
		}
		if p.instances[name] == nil {
			p.instances[name] = &instanceObjects{
				revision: p.app.Name + "-" + object.GetLabels()[v1alpha1.RevisionLabel],
				copies:   map[string]*metav1.PartialObjectMetadata{},
			}
		}
		put(p.instances[name], object)
	}
}

func (p *pass) attachWorkloads(deployments []appsv1.Deployment, pods []corev1.Pod) {
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	for i := range deployments {
		if objects := p.instanceBehind(&deployments[i]); objects != nil {
			objects.deployment = &deployments[i]
		}
	}
	for _, pod := range pods {
		if objects := p.instanceBehind(&pod); objects != nil && pod.DeletionTimestamp == nil && !podphase.Ended(&pod) {
			objects.pods = append(objects.pods, pod)
		}
	}
}

// instanceBehind returns the instance whose Function a Deployment or pod was made for, if there is one.
func (p *pass) instanceBehind(workload client.Object) *instanceObjects {
	for _, objects := range p.instances {
		if fission.MadeFor(workload, objects.function) {
			return objects
		}
	}
	p.noteLeftover(workload)
	return nil
}

package children

import (
	"context"
	"errors"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/kube"
)

// lists holds all objects that have an app's label, whether the app owns them or not.
type lists struct {
	revisions    v1alpha1.FunctionRevisionList
	secrets      metav1.PartialObjectMetadataList
	deployments  appsv1.DeploymentList
	pods         corev1.PodList
	environments fv1.EnvironmentList
	packages     fv1.PackageList
	functions    fv1.FunctionList
	triggers     fv1.HTTPTriggerList
}

// Read returns an app's objects from the caches.
func (c Clients) Read(ctx context.Context, app *v1alpha1.FunctionApp) (*Set, error) {
	set := &Set{
		App: app, Checkpoint: rollout.CheckpointOf(app),
		Revisions: map[string]*v1alpha1.FunctionRevision{}, Instances: map[string]*Instance{}, Builds: map[string]*Build{},
		Pools: map[string]Pool{}, Triggers: map[string]*fv1.HTTPTrigger{}, Placeholders: map[string][]corev1.Pod{},
	}
	all := lists{secrets: metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}}
	eventTriggers := fission.EventTriggerLists()
	ofFission := append([]client.ObjectList{&all.environments, &all.packages, &all.functions, &all.triggers}, eventTriggers...)
	err := list(ctx, c.Cache, app, &all.revisions, &all.secrets, &all.deployments, &all.pods)
	if err == nil && c.Fission.Installed() {
		err = list(ctx, c.Fission.Reader(), app, ofFission...)
	}
	if err == nil {
		set.Unowned, err = c.restoreOwners(ctx, set, append(ofFission, &all.revisions, &all.secrets))
	}
	if err != nil {
		return nil, err
	}
	set.EventTriggers = slices.DeleteFunc(items(eventTriggers), func(t client.Object) bool { return t.GetDeletionTimestamp() != nil })
	set.addOwned(&all)

	pods, err := c.readPools(ctx, set, all.pods.Items)
	if err != nil {
		return nil, err
	}
	set.addWorkloads(all.deployments.Items, pods)
	return set, c.readBuilders(ctx, set)
}

func list(ctx context.Context, reader client.Reader, app *v1alpha1.FunctionApp, into ...client.ObjectList) (err error) {
	for _, list := range into {
		err = errors.Join(err, reader.List(ctx, list, client.InNamespace(app.Namespace), client.MatchingFields{fission.AppIndex: app.Name}))
	}
	return err
}

// items returns pointers into the lists.
func items(lists []client.ObjectList) (all []client.Object) {
	for _, list := range lists {
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only for what is no list.
			all = append(all, item.(client.Object))
			return nil
		})
	}
	return all
}

func (s *Set) addOwned(all *lists) {
	deleting := s.App.DeletionTimestamp != nil
	// Only a deletion with --cascade=orphan leaves a running revision without an owner.
	orphaned := false
	for i := range all.revisions.Items {
		if revision := &all.revisions.Items[i]; metav1.IsControlledBy(revision, s.App) {
			s.Revisions[revision.Name] = revision
		} else if slices.ContainsFunc(s.App.Status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == revision.Name }) {
			orphaned = true
		}
	}
	for i := range all.triggers.Items {
		// A trigger that an earlier app of this name left behind still has traffic, and is taken over in place.
		if trigger := &all.triggers.Items[i]; metav1.IsControlledBy(trigger, s.App) || !deleting && route.NamedAfterApp(trigger, s.App) {
			s.Triggers[trigger.Name] = trigger
		}
	}
	// An object that has lost its owner or a label counts as missing. Writer.Create then claims it back.
	for _, object := range items([]client.ObjectList{&all.environments, &all.packages, &all.functions, &all.secrets}) {
		instance, controlled := object.GetLabels()[v1alpha1.InstanceLabel], metav1.IsControlledBy(object, s.App)
		// Foreground deletion takes the app off the owners of its instances' objects.
		released := deleting && !orphaned && slices.ContainsFunc(s.App.Status.Instances, func(i v1alpha1.Instance) bool { return i.Name == instance })
		if instance != "" && (controlled || released) && strings.HasPrefix(object.GetName(), instance) {
			s.addToInstance(instance, object)
		}
		if key := object.GetLabels()[v1alpha1.BuildLabel]; key != "" && controlled {
			s.addToBuild(key, object)
		}
	}
}

func (s *Set) addToInstance(name string, object client.Object) {
	if s.Instances[name] == nil {
		s.Instances[name] = &Instance{Revision: s.App.Name + "-" + object.GetLabels()[v1alpha1.RevisionLabel], Secrets: map[string]*metav1.PartialObjectMetadata{}}
	}
	switch object := object.(type) {
	case *fv1.Environment:
		s.Instances[name].Environment = object
	case *fv1.Package:
		s.Instances[name].Package = object
	case *fv1.Function:
		s.Instances[name].Function = object
	case *metav1.PartialObjectMetadata:
		object.TypeMeta = Metadata("Secret").TypeMeta
		s.Instances[name].Secrets[object.Name] = object
	}
}

func (s *Set) addToBuild(key string, object client.Object) {
	build := s.Build(object.GetName())
	switch object := object.(type) {
	case *fv1.Environment:
		build.Environment = object
	case *fv1.Package:
		build.Package = object
	default:
		return
	}
	build.Key, s.Builds[object.GetName()] = key, build
}

// readPools reads the pool of each instance. It returns the labelled pods, and those in the pools that may be the app's.
func (c Clients) readPools(ctx context.Context, set *Set, pods []corev1.Pod) ([]corev1.Pod, error) {
	for _, name := range PoolsOf(set.App, func(v1alpha1.Instance) bool { return true }) {
		key := client.ObjectKey{Namespace: set.App.Namespace, Name: name}
		environment, err := GetFission[fv1.Environment](ctx, c, key)
		workloads, workloadsErr := fission.ReadPoolWorkloads(ctx, c.Cache, key)
		if err := errors.Join(err, workloadsErr); err != nil {
			return nil, err
		}
		set.Pools[name] = Pool{environment, workloads}
		for _, pod := range workloads.Pods {
			app := pod.Labels[v1alpha1.AppLabel]
			if (app == "" || app == set.App.Name) && !slices.ContainsFunc(pods, func(listed corev1.Pod) bool { return listed.UID == pod.UID }) {
				pods = append(pods, *pod.DeepCopy())
			}
		}
	}
	return pods, nil
}

// FunctionOfPod returns the Function that has taken a pod from its pool, or nil.
func (c Clients) FunctionOfPod(ctx context.Context, pod *corev1.Pod) *fv1.Function {
	return c.Function(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[fv1.FUNCTION_NAME]})
}

// Function returns a Function from the cache, or nil.
func (c Clients) Function(ctx context.Context, key client.ObjectKey) *fv1.Function {
	function, _ := GetFission[fv1.Function](ctx, c, key)
	return function
}

// GetFission returns one of Fission's objects from the cache, or nil if it does not exist.
func GetFission[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c Clients, key client.ObjectKey) (P, error) {
	if !c.Fission.Installed() {
		return nil, nil
	}
	object := P(new(T))
	if err := c.Fission.Reader().Get(ctx, key, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

func (s *Set) addWorkloads(deployments []appsv1.Deployment, pods []corev1.Pod) {
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	for _, workload := range items([]client.ObjectList{&appsv1.DeploymentList{Items: deployments}, &corev1.PodList{Items: pods}}) {
		instance := s.instanceRunning(workload)
		switch pod, isPod := workload.(*corev1.Pod); {
		case isPod && fission.PlaceholderOf(pod) != "":
			if revision := fission.PlaceholderOf(pod); pod.DeletionTimestamp == nil {
				s.Placeholders[revision] = append(s.Placeholders[revision], *pod)
			}
		case instance == nil:
			if s.isLeftover(workload) {
				s.Leftovers = append(s.Leftovers, workload)
			}
		case !isPod:
			instance.Deployment = workload.(*appsv1.Deployment)
		case pod.DeletionTimestamp == nil && !kube.PodEnded(pod):
			instance.Pods = append(instance.Pods, *pod)
		}
	}
}

// instanceRunning returns the instance whose Function a Deployment or pod was made for, or nil.
func (s *Set) instanceRunning(workload client.Object) *Instance {
	for _, instance := range s.Instances {
		if fission.MadeFor(workload, instance.Function) {
			return instance
		}
	}
	return nil
}

func (c Clients) readBuilders(ctx context.Context, set *Set) error {
	if len(set.Builds) == 0 {
		return nil
	}
	var (
		deployments appsv1.DeploymentList
		pods        corev1.PodList
	)
	err := list(ctx, c.Fission.Reader(), set.App, &deployments, &pods)
	// A builder outlives the objects of its build, and holds quota until it is gone.
	buildOf := func(workload client.Object) *Build {
		name := workload.GetLabels()[fission.BuilderNameLabel]
		set.Builds[name] = set.Build(name)
		return set.Builds[name]
	}
	for i := range deployments.Items {
		buildOf(&deployments.Items[i]).Deployment = &deployments.Items[i]
	}
	for _, pod := range pods.Items {
		build := buildOf(&pod)
		build.Pods = append(build.Pods, pod)
	}
	return err
}

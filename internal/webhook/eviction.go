package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/disruption"
	"functionapp.dev/operator/internal/fission"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=patch

// systemMargin lets the operator and the executor outlast the apps that give up on their node.
const systemMargin = time.Minute

// evictionGate refuses the eviction of a pod that no budget protects, and marks the pod so that the app controller
// replaces it. Whatever drains a node asks again after a 429, and finds the pod gone once its calls have moved.
type evictionGate struct {
	client client.Client
	live   client.Reader
	Rules
}

// hold is why a pod must stay, and for how long at most. The zero value lets it go.
type hold struct {
	pod      *corev1.Pod
	reason   string
	patience time.Duration
}

func (g *evictionGate) Handle(ctx context.Context, request admission.Request) admission.Response {
	key, find := client.ObjectKey{Namespace: request.Namespace, Name: request.Name}, g.holdOfApp
	if key.Namespace == g.Namespace || key.Namespace == g.FissionNamespace {
		find = g.holdOfSystem
	}
	held, err := find(ctx, key)
	refuse := false
	if held.pod != nil && err == nil {
		refuse, err = g.refuse(ctx, held, isDryRun(request))
	}
	if client.IgnoreNotFound(err) != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot judge an eviction, and so allows it")
	}
	if !refuse || err != nil {
		return admission.Allowed("")
	}
	response := admission.Errored(http.StatusTooManyRequests, fmt.Errorf("%s; this takes at most %s", held.reason, held.patience))
	response.Result.Reason = metav1.StatusReasonTooManyRequests
	return response
}

// isDryRun also looks into the eviction, which is where kubectl drain --dry-run=server says so.
func isDryRun(request admission.Request) bool {
	var eviction policyv1.Eviction
	_ = json.Unmarshal(request.Object.Raw, &eviction) // The API server has parsed it.
	return ptr.Deref(request.DryRun, false) || eviction.DeleteOptions != nil && len(eviction.DeleteOptions.DryRun) > 0
}

// refuse allows a dry run, which would start no replacement and so would never end.
func (g *evictionGate) refuse(ctx context.Context, held hold, dryRun bool) (bool, error) {
	marked, _ := time.Parse(time.RFC3339, held.pod.Annotations[v1alpha1.EvictionAnnotation])
	since, refuse := disruption.Hold(marked, g.Clock.Now(), held.patience)
	if dryRun || !refuse || since.Equal(marked) {
		return refuse && !dryRun, nil
	}
	patch := client.MergeFrom(held.pod.DeepCopy())
	metav1.SetMetaDataAnnotation(&held.pod.ObjectMeta, v1alpha1.EvictionAnnotation, since.UTC().Format(time.RFC3339))
	return true, g.client.Patch(ctx, held.pod, patch)
}

func (g *evictionGate) holdOfApp(ctx context.Context, key client.ObjectKey) (hold, error) {
	var pod corev1.Pod
	if err := g.client.Get(ctx, key, &pod); err != nil {
		return hold{}, err // The cache has no other pods than those of apps and of Fission.
	}
	app, instance, err := g.takingCalls(ctx, &pod)
	if instance == nil || !disruption.Replaceable(app) {
		return hold{}, err
	}
	var deployments appsv1.DeploymentList
	err = g.client.List(ctx, &deployments, client.InNamespace(key.Namespace), client.MatchingLabels{v1alpha1.InstanceLabel: instance.Name})
	if err != nil || slices.ContainsFunc(deployments.Items, func(d appsv1.Deployment) bool { return disruption.Budgeted(*instance, *d.Spec.Replicas) }) {
		return hold{}, err
	}
	return hold{&pod, fmt.Sprintf("FunctionApp %s is moving its calls to a new pod first", app.Name), disruption.Patience(app, g.DrainTimeout)}, nil
}

// holdOfSystem keeps the operator and Fission's executor on a node that is being drained until the apps have left it.
// Without the operator, their evictions would go through unchecked. Without the executor, no replacement
// would start, and the routers could not look one up.
func (g *evictionGate) holdOfSystem(ctx context.Context, key client.ObjectKey) (hold, error) {
	var (
		own  corev1.Pod
		node corev1.Node
		pods corev1.PodList
	)
	if err := g.live.Get(ctx, key, &own); err != nil {
		return hold{}, err
	}
	has := func(wanted map[string]string) bool {
		return labels.SelectorFromSet(wanted).Matches(labels.Set(own.Labels))
	}
	if !has(fission.OperatorLabels) && !has(fission.ExecutorLabels()) || !fission.PodReady(&own) {
		return g.holdOfApp(ctx, key)
	}
	err := errors.Join(g.live.Get(ctx, client.ObjectKey{Name: own.Spec.NodeName}, &node),
		g.client.List(ctx, &pods, client.HasLabels{v1alpha1.InstanceLabel}, client.UnsafeDisableDeepCopy))
	if err != nil || !closed(&node) {
		return hold{}, err
	}
	var held hold
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.Spec.NodeName == node.Name {
			if app, instance, _ := g.takingCalls(ctx, pod); instance != nil {
				held = hold{&own, "FunctionApps need this pod until they have left the node", max(held.patience, disruption.Patience(app, g.DrainTimeout)+systemMargin)}
			}
		}
	}
	return held, nil
}

// closed reports whether a node takes no new pods. kubectl cordons the node that it drains, and node autoscalers taint it.
func closed(node *corev1.Node) bool {
	return node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Effect == corev1.TaintEffectNoSchedule })
}

// takingCalls returns a pod's app and instance. The instance is nil unless the pod is ready and gets its calls.
func (g *evictionGate) takingCalls(ctx context.Context, pod *corev1.Pod) (*v1alpha1.FunctionApp, *v1alpha1.Instance, error) {
	app, key := &v1alpha1.FunctionApp{}, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[v1alpha1.AppLabel]}
	if key.Name == "" || pod.DeletionTimestamp != nil || !fission.PodReady(pod) {
		return nil, nil, nil
	}
	if err := g.client.Get(ctx, key, app, client.UnsafeDisableDeepCopy); err != nil {
		return nil, nil, err
	}
	return app, disruption.TakingCalls(app, pod.Labels[v1alpha1.InstanceLabel]), nil
}

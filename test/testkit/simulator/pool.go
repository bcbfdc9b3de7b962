package simulator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/test/testkit/internal/background"
)

const executorPort = 8888

// setupPools starts the executor pod, and the controller that creates each Environment's warm pods.
func (f *Fission) setupPools(ctx context.Context, manager ctrl.Manager) error {
	ip := f.network.newIP()
	f.network.listen(ip, executorPort, http.HandlerFunc(f.serveExecutor))
	executor := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "executor-0", Labels: map[string]string{"svc": "executor"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "executor", Image: bundleImage}}},
	}
	if err := f.startPod(ctx, executor, ip); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(manager).Named("pool").For(&fv1.Environment{}).Complete(background.Reconciler(f.fillPool))
}

func (f *Fission) startPod(ctx context.Context, object *corev1.Pod, ip string) error {
	object.Spec.NodeName = nodeName
	if err := f.client.Create(ctx, object); err != nil {
		return err
	}
	started := pod{ip: ip, stage: loaded}
	if f.lacksGuardImage(object) {
		started.stage = pullingGuard
	}
	object.Status = started.status(object)
	return f.client.Status().Update(ctx, object)
}

// fillPool creates a pool's warm pods. The pool never needs a refill, because specialize creates its own pods.
func (f *Fission) fillPool(ctx context.Context, request ctrl.Request) error {
	var environment fv1.Environment
	if err := f.cached.Get(ctx, request.NamespacedName, &environment); err != nil {
		return client.IgnoreNotFound(err)
	}
	for index := range environment.Spec.Poolsize {
		warm := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: environment.Namespace, Name: fmt.Sprintf("poolmgr-%s-%.8s-%d", environment.Name, environment.UID, index),
				Labels: map[string]string{fv1.EXECUTOR_TYPE: string(fv1.ExecutorTypePoolmgr), fv1.ENVIRONMENT_NAME: environment.Name, "managed": "true"},
			},
			Spec: podTemplate(&fv1.Function{}, &environment).Spec,
		}
		maps.Copy(warm.Labels, environment.Labels)
		if err := controllerutil.SetControllerReference(&environment, warm, f.client.Scheme()); err != nil {
			return err
		}
		if err := f.startPod(ctx, warm, f.network.newIP()); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}

func (f *Fission) serveExecutor(w http.ResponseWriter, r *http.Request) {
	var body struct {
		metav1.ObjectMeta `json:"metadata"`
		Function          *fv1.Function `json:"function"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || strings.HasSuffix(r.URL.Path, "/unTapService") {
		return
	}
	forceNew := body.Function != nil
	if forceNew {
		body.ObjectMeta = body.Function.ObjectMeta
	}
	p, err := f.specialize(r.Context(), client.ObjectKey{Namespace: body.Namespace, Name: body.Name}, forceNew)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = io.WriteString(w, fmt.Sprint(p.ip, ":", guard.Port)) // The operator may have disconnected.
}

// specialize returns a pod of a pooled Function. It creates one if there is none, or if forceNew is set.
func (f *Fission) specialize(ctx context.Context, name client.ObjectKey, forceNew bool) (*pod, error) {
	f.specializeMu.Lock()
	defer f.specializeMu.Unlock()
	var object fv1.Function
	if err := f.client.Get(ctx, name, &object); err != nil {
		return nil, err
	}
	fn, err := f.loadFunction(ctx, &object)
	if err != nil {
		return nil, err
	}
	var found *pod
	f.locked(func() {
		for _, p := range fn.pods {
			found = p
		}
	})
	if found != nil && !forceNew {
		return found, nil
	}
	specialized := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, GenerateName: "poolmgr-"}, Spec: *fn.template.Spec.DeepCopy()}
	specialized.Spec.NodeName = nodeName
	specialized.Labels = maps.Clone(fn.template.Labels)
	specialized.Labels["managed"] = "false"
	if err := f.fetch(ctx, fn); err != nil {
		return nil, errors.Join(err, f.client.Create(ctx, specialized), f.client.Delete(ctx, specialized))
	}
	specialized.Annotations = map[string]string{fv1.ANNOTATION_SVC_HOST: "simulated"}
	specialized.Labels[fv1.SERVED_LABEL] = fv1.SERVED_VALUE
	if err := f.client.Create(ctx, specialized); err != nil {
		return nil, err
	}
	// The status update may conflict with the operator's label update. syncPooledPods retries it.
	_ = f.runPod(ctx, fn, specialized)
	if f.locked(func() { found = fn.pods[specialized.UID] }); found == nil {
		return nil, errors.New("the pod was deleted while it got its code")
	}
	return found, nil
}

// syncPooledPods applies the script to a pooled Function's pods.
func (f *Fission) syncPooledPods(ctx context.Context, fn *function) error {
	pods, err := f.listPods(ctx, fn)
	if err != nil {
		return err
	}
	for _, object := range pods {
		if object.DeletionTimestamp == nil && object.Annotations[fv1.ANNOTATION_SVC_HOST] != "" {
			if err := f.runPod(ctx, fn, &object); err != nil {
				return err
			}
		}
	}
	return nil
}

package harness

import (
	"context"
	"fmt"
	"slices"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// App is a handle on a FunctionApp. It holds no state: every method asks the cluster.
type App struct{ Namespace, Name string }

// Deploy creates an app and waits until it is Ready.
func Deploy(namespace, name string, options ...Option) App {
	GinkgoHelper()
	app := NewApp(namespace, name, options...)
	app.WaitReady()
	return app
}

// NewApp creates an app and does not wait.
func NewApp(namespace, name string, options ...Option) App {
	GinkgoHelper()
	Create(BuildApp(namespace, name, options...))
	return App{namespace, name}
}

// BuildApp returns the object that NewApp would create.
func BuildApp(namespace, name string, options ...Option) *v1alpha1.FunctionApp {
	object := &v1alpha1.FunctionApp{ObjectMeta: Named(namespace, name)}
	for _, option := range options {
		option(&object.Spec)
	}
	return object
}

// Object names the app, for calls to K8s.
func (a App) Object() *v1alpha1.FunctionApp { return BuildApp(a.Namespace, a.Name) }

// Get reads the app.
func (a App) Get() *v1alpha1.FunctionApp {
	GinkgoHelper()
	object := a.Object()
	Expect(K8s.Get(Ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	return object
}

// Status reads the app's status.
func (a App) Status() v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	return a.Get().Status
}

// Edit changes the spec in one write and does not wait.
func (a App) Edit(options ...Option) App {
	GinkgoHelper()
	object := a.Object()
	Update(object, func() {
		for _, option := range options {
			option(&object.Spec)
		}
	})
	return a
}

// Annotate sets an annotation.
func (a App) Annotate(key, value string) {
	GinkgoHelper()
	object := a.Object()
	Update(object, func() { metav1.SetMetaDataAnnotation(&object.ObjectMeta, key, value) })
}

// Ask makes a request about a revision, and waits until the operator has accepted it.
func (a App) Ask(request v1alpha1.RequestType, revision string) App {
	GinkgoHelper()
	value := revision + "/" + rand.String(8)
	a.Annotate(request.Annotation(), value)
	handled := ContainElement(HaveField("Value", value))
	Expect(a.WaitFor(HaveField("Requests", handled)).Requests).
		To(ContainElement(And(HaveField("Value", value), HaveField("Accepted", true))))
	return a
}

// WaitReady waits until the present generation is Ready.
func (a App) WaitReady() v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	return a.WaitFor(HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue))
}

// WaitReason waits until the present generation has this reason on Ready.
func (a App) WaitReason(reason string) v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	return a.WaitFor(HaveReason(reason))
}

// WaitFor returns the first status of the present generation that matches.
// It watches, so it returns at once and misses no passing state.
func (a App) WaitFor(matcher OmegaMatcher) v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(Ctx, WaitTimeout)
	defer cancel()
	last := a.Get()
	// A watch from the latest version fails if the API server's cache lags. This one starts at any version, and skips old events.
	changes, err := K8s.Watch(ctx, &v1alpha1.FunctionAppList{}, client.InNamespace(a.Namespace),
		client.MatchingFields{"metadata.name": a.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	Expect(err).NotTo(HaveOccurred())
	defer changes.Stop()

	for change := range changes.ResultChan() {
		object, ok := change.Object.(*v1alpha1.FunctionApp)
		if !ok {
			break
		}
		if order, _ := resourceversion.CompareResourceVersion(object.ResourceVersion, last.ResourceVersion); order < 0 {
			continue
		}
		last = object
		// An error means that a field to match is not there yet.
		if matches, _ := matcher.Match(last.Status); matches && last.Status.ObservedGeneration == last.Generation {
			return last.Status
		}
	}
	Fail(fmt.Sprintf("Generation %d of %s never got the status that the spec waits for. The last one was:\n%s",
		last.Generation, a.Name, statusText(last)))
	return last.Status
}

// HaveCondition matches an app's status.
func HaveCondition(condition string, status metav1.ConditionStatus) OmegaMatcher {
	return HaveField("Conditions", ContainElement(And(HaveField("Type", condition), HaveField("Status", status))))
}

// HaveReason matches a status by the reason on Ready.
func HaveReason(reason string) OmegaMatcher {
	return HaveField("Conditions", ContainElement(And(HaveField("Type", v1alpha1.ConditionReady), HaveField("Reason", reason))))
}

// ReadyMessage returns the message on Ready.
func ReadyMessage(status v1alpha1.FunctionAppStatus) string {
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return ""
}

// Owned selects what carries the app's label.
func (a App) Owned() []client.ListOption {
	return []client.ListOption{client.InNamespace(a.Namespace), client.MatchingLabels{v1alpha1.AppLabel: a.Name}}
}

// Functions returns the app's Fission Functions.
func (a App) Functions() []fissionv1.Function {
	GinkgoHelper()
	return List(&fissionv1.FunctionList{}, a.Owned()...).Items
}

// Pods returns the app's pods that are not stopping.
func (a App) Pods() []corev1.Pod {
	GinkgoHelper()
	return slices.DeleteFunc(List(&corev1.PodList{}, a.Owned()...).Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil
	})
}

// BeReadyPod matches a pod that is ready and not stopping.
func BeReadyPod() OmegaMatcher {
	return And(HaveField("DeletionTimestamp", BeNil()),
		HaveField("Status.Conditions", ContainElement(And(HaveField("Type", corev1.PodReady), HaveField("Status", corev1.ConditionTrue)))))
}

// Events returns the events about the app.
func (a App) Events() []corev1.Event {
	GinkgoHelper()
	return List(&corev1.EventList{}, client.InNamespace(a.Namespace),
		client.MatchingFields{"involvedObject.kind": "FunctionApp", "involvedObject.name": a.Name}).Items
}

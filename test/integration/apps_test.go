package integration

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

// testApp is an app as last read, with what specs do to it.
type testApp struct{ *v1alpha1.FunctionApp }

type specEdit func(*v1alpha1.FunctionAppSpec)

func codeAnswering(text string) string { return "def main():\n    return '" + text + "'\n" }

// release changes the code, and the version by which scripts and replies tell it apart.
func release(version string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Version, spec.Code = version, v1alpha1.Code{Inline: codeAnswering(version)}
	}
}

func canaryAt(weight int32) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = &v1alpha1.Canary{Weight: &weight} }
}

func canarySteps(steps ...v1alpha1.CanaryStep) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = &v1alpha1.Canary{Steps: steps} }
}

func routedAt(path string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Route = &v1alpha1.Route{Path: path} }
}

func suspended(suspend bool) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Suspend = &suspend }
}

// draftApp returns release v1 of an app in the spec's namespace, not yet created.
func draftApp(name string, edits ...specEdit) testApp {
	app := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}, Spec: v1alpha1.FunctionAppSpec{Language: "python"}}
	for _, edit := range append([]specEdit{release("v1")}, edits...) {
		edit(&app.Spec)
	}
	return testApp{app}
}

func createApp(name string, edits ...specEdit) testApp {
	GinkgoHelper()
	return draftApp(name, edits...).create()
}

func deployApp(name string, edits ...specEdit) testApp {
	GinkgoHelper()
	return createApp(name, edits...).awaitReady()
}

func (a testApp) create() testApp {
	GinkgoHelper()
	Expect(kit.Client.Create(ctx, a.FunctionApp)).To(Succeed())
	return a
}

// status reads the app again.
func (a testApp) status() v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	var current v1alpha1.FunctionApp
	Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(a), &current)).To(Succeed())
	*a.FunctionApp = current
	return a.Status
}

func (a testApp) edit(edits ...specEdit) testApp {
	GinkgoHelper()
	patch(a.FunctionApp, func() {
		for _, edit := range edits {
			edit(&a.Spec)
		}
	})
	return a
}

func patch(object client.Object, change func()) {
	GinkgoHelper()
	before := object.DeepCopyObject().(client.Object)
	change()
	Expect(kit.Client.Patch(ctx, object, client.MergeFrom(before))).To(Succeed())
}

func (a testApp) awaitReady() testApp {
	GinkgoHelper()
	Expect(kit.WaitForReady(ctx, a.FunctionApp)).To(Succeed())
	return a
}

// awaitReason waits for a reason of the Ready condition, and returns its message.
func (a testApp) awaitReason(reason string) string {
	GinkgoHelper()
	Expect(kit.WaitForReason(ctx, a.FunctionApp, reason)).To(Succeed())
	return meta.FindStatusCondition(a.Status.Conditions, v1alpha1.ConditionReady).Message
}

// holds reads whether a condition is True.
func (a testApp) holds(condition string) bool {
	return meta.IsStatusConditionTrue(a.status().Conditions, condition)
}

// ask makes a request and returns the answer.
func (a testApp) ask(kind v1alpha1.RequestType, revision string) (answer v1alpha1.HandledRequest) {
	GinkgoHelper()
	value := revision + "/" + rand.String(8)
	patch(a.FunctionApp, func() { metav1.SetMetaDataAnnotation(&a.ObjectMeta, kind.Annotation(), value) })
	Eventually(a.status).Should(HaveField("Requests", ContainElement(HaveField("Value", value), &answer)))
	return answer
}

func (a testApp) request(kind v1alpha1.RequestType, revision string) testApp {
	GinkgoHelper()
	Expect(a.ask(kind, revision)).To(HaveField("Accepted", true))
	return a
}

// script sets what a version of the app does, or with "" every version.
func (a testApp) script(version string, behaviour simulator.Behaviour) testApp {
	kit.Fission.Script(simulator.Match{Namespace: a.Namespace, App: a.Name, Version: version}, behaviour)
	return a
}

func (a testApp) defaultPath() string { return "/" + a.Namespace + "/" + a.Name }

func (a testApp) call() simulator.Reply { return kit.Fission.Get(a.defaultPath()) }

// answers counts replies by the version that gave them, or by the status if that is not 200.
type answers map[string]int

func (seen answers) add(reply simulator.Reply) {
	if reply.Status == http.StatusOK {
		seen[reply.Version]++
	} else {
		seen[http.StatusText(reply.Status)]++
	}
}

func (a testApp) calls(count int) answers {
	seen := answers{}
	for range count {
		seen.add(a.call())
	}
	return seen
}

func (a testApp) expectAllFrom(version string) {
	GinkgoHelper()
	Expect(a.calls(300)).To(Equal(answers{version: 300}))
}

// keepCalling calls the app in the background, and fails the spec if a call fails before stop or the spec's end.
func (a testApp) keepCalling() (stop func()) {
	path, done, replies := a.defaultPath(), make(chan struct{}), make(chan map[int]int)
	go func() {
		statuses := map[int]int{}
		for {
			statuses[kit.Fission.Get(path).Status]++
			select {
			case <-done:
				replies <- statuses
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	stop = sync.OnceFunc(func() {
		close(done)
		Expect(slices.Collect(maps.Keys(<-replies))).To(ConsistOf(http.StatusOK), "the statuses of the background calls")
	})
	DeferCleanup(stop)
	return stop
}

// children returns the app's objects of one kind.
func (a testApp) children(list client.ObjectList) (objects []client.Object) {
	GinkgoHelper()
	Expect(kit.Client.List(ctx, list, client.InNamespace(a.Namespace), client.MatchingLabels{v1alpha1.AppLabel: a.Name})).To(Succeed())
	Expect(meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(client.Object))
		return nil
	})).To(Succeed())
	return objects
}

func (a testApp) names(list client.ObjectList) (names []string) {
	for _, object := range a.children(list) {
		names = append(names, object.GetName())
	}
	return names
}

func (a testApp) functions() []string { return a.names(&fv1.FunctionList{}) }
func (a testApp) revisions() []string { return a.names(&v1alpha1.FunctionRevisionList{}) }

// everything names all that exists for the app.
func (a testApp) everything() []string {
	return slices.Concat(a.functions(), a.revisions(), a.names(&fv1.PackageList{}), a.names(&fv1.EnvironmentList{}),
		a.names(&fv1.HTTPTriggerList{}), a.names(&corev1.PodList{}))
}

// trigger returns the HTTPTrigger of the app's public route.
func (a testApp) trigger() *fv1.HTTPTrigger {
	GinkgoHelper()
	var trigger client.Object
	Expect(a.children(&fv1.HTTPTriggerList{})).To(ContainElement(HaveField("Spec.RelativeURL", a.Status.Path), &trigger))
	return trigger.(*fv1.HTTPTrigger)
}

// retireOldRevisions lets the warm period pass, and waits for stable to be all that runs.
func (a testApp) retireOldRevisions() testApp {
	GinkgoHelper()
	kit.Clock.Step(warmPeriod)
	Eventually(asTimePasses(a.status)).Should(HaveField("Instances", HaveLen(1)))
	Expect(a.functions()).To(ConsistOf(a.Status.Stable.FunctionName))
	return a
}

// events returns "Reason: message" for each of the app's events.
func (a testApp) events() (told []string) {
	GinkgoHelper()
	var list corev1.EventList
	Expect(kit.Client.List(ctx, &list, client.InNamespace(a.Namespace), client.MatchingFields{"involvedObject.name": a.Name})).To(Succeed())
	for _, event := range list.Items {
		told = append(told, event.Reason+": "+event.Message)
	}
	return told
}

// writesFromNow returns a function that lists the operator's later writes in the spec's namespace, but for events.
func writesFromNow() func() []testkit.Write {
	before := len(kit.Writes())
	return func() []testkit.Write {
		return slices.DeleteFunc(kit.Writes()[before:], func(w testkit.Write) bool { return w.Namespace != ns || w.Resource == "events" })
	}
}

// awaitQuiet waits until the operator has finished what a change set off.
func awaitQuiet() {
	GinkgoHelper()
	Eventually(func() []testkit.Write {
		writes := writesFromNow()
		time.Sleep(300 * time.Millisecond)
		return writes()
	}).Should(BeEmpty())
}

// stallRouter keeps a router from seeing changes until the returned function is called, or the spec ends.
func stallRouter() (resume func()) {
	kit.Fission.LagRouter(1, time.Hour)
	resume = func() { kit.Fission.LagRouter(1, 0) }
	DeferCleanup(resume)
	return resume
}

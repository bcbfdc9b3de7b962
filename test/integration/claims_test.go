package integration

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// triggerWatch passes on the operator's watch of HTTPTriggers, except while its gate is locked.
type triggerWatch struct {
	next http.RoundTripper
	gate *sync.RWMutex
}

func (w triggerWatch) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err == nil && request.URL.Query().Has("watch") && strings.HasSuffix(request.URL.Path, "/httptriggers") {
		response.Body = gatedBody{response.Body, w.gate}
	}
	return response, err
}

type gatedBody struct {
	io.ReadCloser
	gate *sync.RWMutex
}

func (b gatedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.gate.RLock()
	defer b.gate.RUnlock()
	return n, err
}

// gateTriggerCache restarts the operator with a gate before its cache of HTTPTriggers. An open one does nothing, so it stays.
func gateTriggerCache() *sync.RWMutex {
	GinkgoHelper()
	gate, plain := &sync.RWMutex{}, kit.Config.WrapTransport
	defer func() { kit.Config.WrapTransport = plain }()
	kit.Config.Wrap(func(next http.RoundTripper) http.RoundTripper { return triggerWatch{next, gate} })
	restartOperator()
	return gate
}

// holdersOf names the apps that have a trigger for a path.
func holdersOf(path string) (apps []string) {
	GinkgoHelper()
	var triggers fv1.HTTPTriggerList
	Expect(kit.Client.List(ctx, &triggers, client.InNamespace(ns))).To(Succeed())
	for _, trigger := range triggers.Items {
		if trigger.Spec.RelativeURL == path {
			apps = append(apps, trigger.Labels[v1alpha1.AppLabel])
		}
	}
	return apps
}

var _ = Describe("A route that two apps want", func() {
	It("goes to one of them, however far the cache lags", func() {
		gate, path := gateTriggerCache(), "/"+ns+"/shared"
		deployApp("bystander") // The cache has been filled.
		gate.Lock()
		catchUp := sync.OnceFunc(gate.Unlock)
		defer catchUp()

		first := createApp("first", routedAt(path))
		Eventually(holdersOf).WithArguments(path).Should(ConsistOf("first"))
		second := createApp("second", routedAt(path))
		Eventually(second.status).Should(HaveField("Stable", Not(BeNil())))
		Consistently(holdersOf, 1500*time.Millisecond).WithArguments(path).Should(ConsistOf("first"))

		catchUp()
		Expect(second.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("FunctionApp first"))
		first.awaitReady()
		Expect(holdersOf(path)).To(ConsistOf("first"))
	})

	It("stays with the older trigger if both have it already", func() {
		older := deployApp("a-older")
		younger, path := deployApp("b-younger", release("v2")), older.defaultPath()
		kept := older.trigger()
		older.keepCalling()

		whileOperatorIsDown(func() {
			trigger := younger.trigger()
			patch(trigger, func() { trigger.Spec.RelativeURL = path })
			younger.edit(routedAt(path))
		})

		Expect(younger.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("FunctionApp a-older"))
		Eventually(holdersOf).WithArguments(path).Should(ConsistOf("a-older"))
		Expect(reread(kept).Generation).To(Equal(kept.Generation))
		older.awaitReady().expectAllFrom("v1")
	})

	It("is given up by an app at rest when an older trigger turns out to have it", func() {
		older := deployApp("a-older")
		younger := deployApp("b-younger")
		awaitQuiet()

		// Its own app would put the trigger back.
		patch(older.FunctionApp, func() { older.Annotations = map[string]string{v1alpha1.ReleasedAnnotation: string(older.UID)} })
		DeferCleanup(func() { patch(older.FunctionApp, func() { older.Annotations = nil }) })
		awaitQuiet()
		trigger := older.trigger()
		patch(trigger, func() { trigger.Spec.RelativeURL = younger.defaultPath() })

		Expect(younger.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("FunctionApp a-older"))
		Eventually(holdersOf).WithArguments(younger.defaultPath()).Should(ConsistOf("a-older"))
	})
})

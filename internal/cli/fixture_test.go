package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"functionapp.dev/operator/api/v1alpha1"
)

const kubeconfig = `
current-context: test
clusters: [{name: test, cluster: {server: "https://cluster.invalid"}}]
contexts: [{name: test, context: {cluster: test, namespace: team}}]
`

// terminal runs the plugin against a fake cluster, in fake time.
type terminal struct {
	*WithT
	ctx         context.Context
	cluster     client.WithWatch
	kubeconfig  string
	out, errOut *gbytes.Buffer
}

func withCluster(t *testing.T, objects []client.Object, test func(*terminal)) {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	NewWithT(t).Expect(os.WriteFile(path, []byte(kubeconfig), 0o600)).To(Succeed())
	synctest.Test(t, func(t *testing.T) {
		cluster := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
		test(&terminal{WithT: NewWithT(t), ctx: t.Context(), cluster: cluster, kubeconfig: path})
	})
}

// start runs a command line until it ends or waits, and returns where its exit code will arrive.
func (term *terminal) start(line string) chan int {
	term.out, term.errOut = gbytes.NewBuffer(), gbytes.NewBuffer()
	s := newSession(genericiooptions.IOStreams{In: strings.NewReader(""), Out: term.out, ErrOut: term.errOut})
	s.client, *s.flags.KubeConfig = term.cluster, term.kubeconfig
	if !strings.HasPrefix(line, "kubectl") {
		line = "kubectl-fnapp " + line
	}
	exited := make(chan int, 1)
	go func() { exited <- run(term.ctx, s, strings.Split(line, " ")) }()
	synctest.Wait()
	return exited
}

func (term *terminal) run(line string) int { return <-term.start(line) }
func (term *terminal) stdout() string      { return string(term.out.Contents()) }
func (term *terminal) stderr() string      { return string(term.errOut.Contents()) }

func (term *terminal) app() *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{}
	term.Expect(term.cluster.Get(term.ctx, client.ObjectKey{Namespace: "team", Name: "hello"}, app)).To(Succeed())
	return app
}

// operate changes the app as the operator would, and lets the plugin see it.
func (term *terminal) operate(changes ...change) {
	app := term.app()
	for _, apply := range changes {
		apply(app)
	}
	term.Expect(term.cluster.Update(term.ctx, app)).To(Succeed())
	synctest.Wait()
}

type change func(*v1alpha1.FunctionApp)

// hello is an app whose revision hello-b has all traffic.
func hello(changes ...change) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello", UID: "uid", Generation: 2},
		Status: v1alpha1.FunctionAppStatus{
			ObservedGeneration: 2, Path: "/team/hello", Stable: &v1alpha1.Release{Revision: "hello-b", Version: "1.1", Weight: 100},
		},
	}
	for _, apply := range append([]change{deployed}, changes...) {
		apply(app)
	}
	return app
}

func conditions(holding, reason, message string) change {
	return func(app *v1alpha1.FunctionApp) {
		app.Status.Conditions = []metav1.Condition{{Type: holding, Status: metav1.ConditionTrue, Reason: reason, Message: message}}
		if holding != v1alpha1.ConditionReady {
			app.Status.Conditions = append(app.Status.Conditions,
				metav1.Condition{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, Message: message})
		}
	}
}

var (
	deployed = conditions(v1alpha1.ConditionReady, v1alpha1.ReasonDeployed, "Revision hello-b has all traffic")
	shifting = conditions(v1alpha1.ConditionReconciling, v1alpha1.ReasonShifting, "Sending traffic")
)

// fakeEpoch is where synctest's clock starts.
var fakeEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func atGate(app *v1alpha1.FunctionApp) {
	app.Spec.Canary = &v1alpha1.Canary{Steps: []v1alpha1.CanaryStep{{Weight: 10}, {Weight: 50, Pause: "2m"}}}
	app.Status.Stable.Weight = 90
	app.Status.Candidate = &v1alpha1.Candidate{
		Release: v1alpha1.Release{Revision: "hello-c", Weight: 10}, StepStartedAt: &metav1.MicroTime{Time: fakeEpoch.Add(-45 * time.Second)},
	}
	conditions(v1alpha1.ConditionReconciling, v1alpha1.ReasonAwaitingPromotion, "At a gate")(app)
}

func rejected(app *v1alpha1.FunctionApp) {
	app.Status.Stable.Weight, app.Status.Candidate = 100, nil
	app.Status.Rejection = &v1alpha1.Rejection{Revision: "hello-c", Failure: v1alpha1.Failure{Reason: v1alpha1.ReasonLoadFailed}}
	conditions(v1alpha1.ConditionStalled, v1alpha1.ReasonLoadFailed, "main.py:3: \x1b[2Jboom\nagain")(app)
}

// revision is one of hello's that was promoted in the order of its number.
func revision(name, version string, number int64, changes ...func(*v1alpha1.FunctionRevision)) *v1alpha1.FunctionRevision {
	r := &v1alpha1.FunctionRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", Name: name, Labels: map[string]string{v1alpha1.AppLabel: "hello"},
			CreationTimestamp: metav1.NewTime(fakeEpoch.Add(-time.Hour)),
			OwnerReferences:   []metav1.OwnerReference{*metav1.NewControllerRef(hello(), v1alpha1.GroupVersion.WithKind("FunctionApp"))},
		},
		Spec: v1alpha1.FunctionRevisionSpec{App: "hello", Settings: v1alpha1.Settings{Version: version}},
		Status: v1alpha1.FunctionRevisionStatus{
			Number: number, Phase: v1alpha1.RevisionRetired, PromotedAt: &metav1.Time{Time: time.Unix(number, 0)},
		},
	}
	for _, apply := range changes {
		apply(r)
	}
	return r
}

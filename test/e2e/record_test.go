package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// make record-statuses runs these, to save the objects on which test/gitops tries the health checks and actions.
var _ = Describe("Recording the statuses of", Label("record"), func() {
	var namespace string
	var apps *recorder

	BeforeEach(func() {
		if os.Getenv("RECORD_STATUSES_TO") == "" {
			Skip("only for make record-statuses")
		}
		namespace = NewNamespace("record")
		apps = startRecorder("FunctionApp", client.InNamespace(namespace))
	})
	good := PythonSaying("v1", 0)

	It("a rollout", func() {
		revisions := startRecorder("FunctionRevision", client.InNamespace(namespace))
		app := Deploy(namespace, "hello", good)
		apps.save("hello", "unseen", "Verifying")

		held := app.Edit(PythonSaying("v2", 0), CanaryWeight(10)).WaitReady().Candidate.Revision
		apps.save("hello", "stale", "Shifting", "CanaryHeld")
		app.Ask(v1alpha1.RequestAbort, held)
		apps.save("hello", "unanswered", "Aborted")
		revisions.save(held, "Candidate", "Rejected")

		steps := CanarySteps(v1alpha1.CanaryStep{Weight: 10, Pause: "2s"}, v1alpha1.CanaryStep{Weight: 50})
		gate := app.Edit(PythonSaying("v3", 0), steps).WaitReason(v1alpha1.ReasonAwaitingPromotion)
		apps.save("hello", "CanaryRunning", "AwaitingPromotion")
		app.Edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Suspend = new(true) })
		apps.save("hello", "Suspended")
		app.Edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Suspend = nil }).WaitReason(v1alpha1.ReasonAwaitingPromotion)

		app.Ask(v1alpha1.RequestPromote, gate.Candidate.Revision)
		revisions.save(gate.Stable.Revision, "Stable", "Draining", "Retired")
		apps.save("hello", "Deployed")
		app.Ask(v1alpha1.RequestRollback, gate.Stable.Revision)
		apps.save("hello", "RolledBack")
	})

	It("a build that fails", func() {
		NewApp(namespace, "hello", Files("nodejs", map[string]v1alpha1.FileText{
			"main.js":      "module.exports = async () => ({ status: 200 });\n",
			"package.json": `{"dependencies": {"no-such-package": "1.0.0"}}`,
		}))
		apps.save("hello", "Building", "BuildFailed")
	})

	It("a canary that fails its calls", func() {
		app := Deploy(namespace, "hello", NodeSaying("v1", 0))
		app.StartTraffic(5, gentlePause)
		app.Edit(NodeFailingHalf, CanaryWeight(50))
		apps.save("hello", "CanaryRejected")
	})

	It("apps that are rejected or blocked", func() {
		// The webhook lets code in a ConfigMap through.
		source := func(name, code string) Option {
			Create(&corev1.ConfigMap{ObjectMeta: Named(namespace, name), Data: map[string]string{"main.py": code}})
			return FromConfigMap("python", name)
		}
		slow := Python("import time\ntime.sleep(600)\ndef main(): pass\n")
		deadline := progressDeadline("5s")
		contested := Route(v1alpha1.Route{Path: "/" + namespace + "/contested"})
		Deploy(namespace, "holder", good, contested)
		causes := map[string][]Option{
			"SyntaxError":        {source("syntax", "def main(:\n")},
			"EntrypointNotFound": {source("entrypoint", "GREETING = 1\n")},
			"InvalidSource":      {source("invalid", "")},
			"LoadFailed":         {Python("import no_such_module\ndef main(): pass\n")},
			"LoadTimeout":        {slow},
			"DeadlineExceeded":   {slow, deadline},
			"CheckFailed": {good, func(spec *v1alpha1.FunctionAppSpec) {
				spec.Checks = []v1alpha1.Check{{Expect: &v1alpha1.Expectation{BodyContains: "pong"}}}
			}},
			"RouteNotAllowed":           {good, Route(v1alpha1.Route{Path: "/default/taken"})},
			"RevisionNotFound":          {good, func(spec *v1alpha1.FunctionAppSpec) { spec.PinnedRevision = "revisionnotfound-12345678" }},
			"ReferenceNotFound":         {FromConfigMap("python", "absent")},
			"ReferenceNotFound-overdue": {FromConfigMap("python", "absent"), deadline},
			"RouteConflict":             {good, contested},
			"Unschedulable": {good, func(spec *v1alpha1.FunctionAppSpec) {
				spec.Resources = &v1alpha1.Resources{Requests: Quota("cpu", "1000")}
			}},
		}
		for state, options := range causes {
			NewApp(namespace, strings.ToLower(state), options...)
		}
		for state := range causes {
			apps.save(strings.ToLower(state), state)
		}
	})

	It("tenants, their apps, and policies", func() {
		tenants, policies, everywhere := startRecorder("FunctionTenant"), startRecorder("NamespaceCleanupPolicy"), startRecorder("FunctionApp")
		tenant := NewTenant("record", v1alpha1.FunctionTenantSpec{Quota: Quota("limits.cpu", "1")})
		tenants.save(tenant.Name, "unseen", "Provisioning", "Provisioned")
		NewApp(tenant.Name, "too-many", good, Replicas(3))
		everywhere.save("too-many", "QuotaExceeded")
		tenant.Edit(func(spec *v1alpha1.FunctionTenantSpec) { spec.Quota = Quota("limits.cpu", "10m") })
		tenants.save(tenant.Name, "QuotaTooSmall")
		tenant.Edit(expire(v1alpha1.Expiry{After: "1s"}))
		tenants.save(tenant.Name, "Expired")
		NewApp(NewLabelledNamespace("record", map[string]string{"fission.io/enabled": "false"}), "not-served", good)
		everywhere.save("not-served", "NamespaceNotServed")

		policy := &v1alpha1.NamespaceCleanupPolicy{ObjectMeta: Named("", namespace), Spec: v1alpha1.NamespaceCleanupPolicySpec{
			Match: v1alpha1.NamespaceMatch{NamePrefixes: []string{namespace}}, Expiry: v1alpha1.Expiry{After: "1h"},
		}}
		Create(policy)
		policies.save(policy.Name, "unseen", "DryRun")
		Update(policy, func() {
			policy.Spec.Match.Selector = &v1alpha1.NamespaceSelector{MatchLabels: map[string]v1alpha1.LabelValue{"not a key": "x"}}
		})
		policies.save(policy.Name, "InvalidPolicy")
	})

	It("apps that the operator's settings hold up", Serial, func() {
		StopOperator()
		NewApp(namespace, "unknown", good, func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "cobol" })
		NewApp(namespace, "unpulled", good)
		SetOperatorFlags("--runtime-image=python=localhost:1/absent:1", "--upgrade-policy=Paused")
		StartOperator()
		apps.save("unknown", "UnknownLanguage")
		apps.save("unpulled", "ImagePullFailed")
		SetOperatorFlags("--fission-namespace=" + namespace)
		apps.save("unpulled", "FissionNotInstalled")
	})
})

// recorder watches a kind, so that it sees passing states too.
type recorder struct {
	kind string
	// latest maps a name and a state to the last version that was in it.
	latest sync.Map
}

func startRecorder(kind string, options ...client.ListOption) *recorder {
	GinkgoHelper()
	ctx, stop := context.WithCancel(Ctx)
	DeferCleanup(stop)
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
	changes, err := K8s.Watch(ctx, list, append(options, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})...)
	Expect(err).NotTo(HaveOccurred())
	r := &recorder{kind: kind}
	go func() {
		for change := range changes.ResultChan() {
			if object, ok := change.Object.(*unstructured.Unstructured); ok {
				r.latest.Store(object.GetName()+" "+recordedState(object), object)
			}
		}
	}()
	return r
}

// save waits until the object has been in each state, and writes it as it was then.
func (r *recorder) save(name string, states ...string) {
	GinkgoHelper()
	for _, state := range states {
		var seen any
		Eventually(func() (found bool) {
			seen, found = r.latest.Load(name + " " + state)
			return found
		}).Should(BeTrue(), "%s should become %s", name, state)
		object := seen.(*unstructured.Unstructured).DeepCopy()
		object.SetManagedFields(nil)
		text, err := yaml.Marshal(object)
		Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(os.Getenv("RECORD_STATUSES_TO"), r.kind+"-"+state+".yaml")
		Expect(os.WriteFile(path, append([]byte("# Recorded by make record-statuses.\n"), text...), 0o644)).To(Succeed())
	}
}

func recordedState(object *unstructured.Unstructured) string {
	// The other kinds' statuses have no field of these names that differs from an app's.
	var app v1alpha1.FunctionApp
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(map[string]any{"status": object.Object["status"]}, &app); err != nil {
		return err.Error()
	}
	status := app.Status
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	switch {
	case object.GetKind() == "FunctionRevision":
		return string(status.Phase)
	case ready == nil:
		return "unseen"
	case status.ObservedGeneration != object.GetGeneration():
		return "stale"
	case object.GetAnnotations()[v1alpha1.RequestAbort.Annotation()] != "" && len(status.Requests) == 0:
		return "unanswered"
	case status.Failure != nil && status.Failure.Blocked():
		return ready.Reason + "-overdue"
	}
	return ready.Reason
}

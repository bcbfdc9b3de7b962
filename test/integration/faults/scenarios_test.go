package faults

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

// scenario is what a user does. Faults strike only in the steps of when.
type scenario struct {
	name        string
	given, when []step
	// answers are the statuses that a caller gets from first to last, without repeats.
	answers []int
}

// step is a change, and the state to wait for after it.
type step struct {
	change func(place) error
	// awaited says why that state is not reached yet.
	awaited func(place) error
}

var (
	inNamespace = step{place.createNamespace, place.served}
	inTenant    = step{place.createTenant, place.served}
	deploy      = step{place.createApp, atRest(v1alpha1.ReasonDeployed, 1)}
)

var (
	opens  = []int{http.StatusNotFound, http.StatusOK}
	closes = []int{http.StatusNotFound, http.StatusOK, http.StatusNotFound}
)

var scenarios = []*scenario{
	{"a first deploy", []step{inNamespace}, []step{deploy}, opens},
	{"an update", []step{inNamespace, deploy}, []step{
		{edit(`spec: {version: "2"}`), atRest(v1alpha1.ReasonDeployed, 1)},
	}, opens},
	{"a canary with rollback", []step{inNamespace, deploy}, []step{
		{edit(`spec: {version: "2", canary: {weight: 20, analysis: {enabled: false}}}`), atRest(v1alpha1.ReasonCanaryHeld, 2)},
		{place.abort, atRest(v1alpha1.ReasonAborted, 1)},
	}, opens},
	{"a rotation", []step{inNamespace, deploy}, []step{{place.rotateSecret, place.rotated}}, opens},
	{"a deletion", []step{inNamespace, deploy}, []step{{place.deleteApp, place.deleted}}, closes},
	{"a tenant's expiry", []step{inTenant, deploy}, []step{{place.expireTenant, place.expired}}, closes},
}

// place is a run's namespace, which has one app and one Secret, and may be a tenant's.
type place string

func (p place) namespace() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: string(p)}}
}

func (p place) tenant() *v1alpha1.FunctionTenant {
	return &v1alpha1.FunctionTenant{ObjectMeta: metav1.ObjectMeta{Name: string(p)}}
}

func (p place) app() *v1alpha1.FunctionApp {
	return &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: string(p), Name: "shop"}}
}

func (p place) secret(token string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: string(p), Name: "api"}, StringData: map[string]string{"token": token}}
}

func (p place) path() string { return "/" + string(p) + "/" + p.app().Name }

func (p place) createNamespace() error { return kit.Client.Create(ctx, p.namespace()) }

func (p place) createTenant() error { return create(p.tenant(), `spec: {expiry: {after: 7d}}`) }

func (p place) expireTenant() error {
	return patch(p.tenant(), `spec: {expiry: {after: null, at: "2020-01-01T00:00:00Z"}}`)
}

func (p place) createApp() error {
	secret := p.secret("first")
	if err := kit.Client.Create(ctx, secret); err != nil {
		return err
	}
	return create(p.app(), `spec: {language: python, version: "1", code: {inline: "def main(): return 'ok'"},
  progressDeadline: 3m, secrets: [api], checks: [{expect: {status: 200}}]}`)
}

func (p place) rotateSecret() error { return kit.Client.Update(ctx, p.secret("second")) }

func (p place) deleteApp() error { return kit.Client.Delete(ctx, p.app()) }

func edit(change string) func(place) error {
	return func(p place) error { return patch(p.app(), change) }
}

func (p place) abort() error {
	app := p.app()
	if err := read(app); err != nil {
		return err
	}
	return patch(p.app(), fmt.Sprintf(`metadata: {annotations: {%s: %s/now}}`, v1alpha1.RequestAbort.Annotation(), app.Status.Candidate.Revision))
}

func (p place) served() error {
	onboarded := &fv1.FissionTenant{ObjectMeta: p.namespace().ObjectMeta}
	if err := read(onboarded); err != nil || !meta.IsStatusConditionTrue(onboarded.Status.Conditions, fv1.FissionTenantConditionReady) {
		return errors.Join(errors.New("the namespace is not onboarded"), err)
	}
	return nil
}

// atRest awaits a reason on Ready, and the last of the tidying up after it.
func atRest(reason string, instances int) func(place) error {
	return func(p place) error {
		app := p.app()
		if err := read(app); err != nil {
			return err
		}
		ready := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || ready.Reason != reason || len(app.Status.Instances) != instances || !hasSeenEdits(app) {
			return fmt.Errorf("waiting for %s with %d instances: %d instances, %v", reason, instances, len(app.Status.Instances), ready)
		}
		return p.tidy(app)
	}
}

// hasSeenEdits reports whether a status that was read from the cache is about the latest spec.
func hasSeenEdits(app *v1alpha1.FunctionApp) bool {
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FunctionApp"))
	return app.Status.ObservedGeneration == app.Generation &&
		kit.Client.Get(ctx, client.ObjectKeyFromObject(app), live) == nil && live.ResourceVersion == app.ResourceVersion
}

func (p place) tidy(app *v1alpha1.FunctionApp) error {
	var triggers fv1.HTTPTriggerList
	var revisions v1alpha1.FunctionRevisionList
	here := client.InNamespace(p)
	if err := errors.Join(kit.Client.List(ctx, &triggers, here), kit.Client.List(ctx, &revisions, here)); err != nil {
		return err
	}
	if slices.ContainsFunc(triggers.Items, func(trigger fv1.HTTPTrigger) bool { return fission.IsMarker(&trigger) }) {
		return errors.New("a marker is left")
	}
	for _, revision := range revisions.Items {
		phase := revision.Status.Phase
		if phase == "" || phase == v1alpha1.RevisionDraining || (phase == v1alpha1.RevisionStable) != (revision.Name == app.Status.Stable.Revision) {
			return fmt.Errorf("revision %s has phase %q", revision.Name, phase)
		}
	}
	return nil
}

// settlePeriod is how long an idle instance drains.
const settlePeriod = 2 * time.Second

// settling reports whether the app waits for that to pass.
func (p place) settling() bool {
	app := p.app()
	return read(app) == nil && slices.ContainsFunc(app.Status.Instances, func(i v1alpha1.Instance) bool {
		return i.State == v1alpha1.InstanceDraining && kit.Clock.Since(i.Since.Time) < settlePeriod
	})
}

func (p place) rotated() error {
	app := p.app()
	if err := read(app); err != nil || app.Status.InstancesStarted < 2 {
		return errors.Join(errors.New("no second instance has started"), err)
	}
	return atRest(v1alpha1.ReasonDeployed, 1)(p)
}

func (p place) deleted() error { return gone(p.app()) }

func (p place) expired() error {
	tenant := p.tenant()
	if err := errors.Join(gone(p.namespace()), read(tenant)); err != nil {
		return err
	}
	if tenant.Status.Phase != v1alpha1.TenantExpired || tenant.Status.NamespaceUID != "" {
		return errors.New("the tenant does not say that its namespace has gone")
	}
	return nil
}

func read(object client.Object) error {
	return watched.Get(ctx, client.ObjectKeyFromObject(object), object)
}

func gone(object client.Object) error {
	if err := read(object); !apierrors.IsNotFound(err) {
		return errors.Join(fmt.Errorf("%T %s is still there", object, object.GetName()), err)
	}
	return nil
}

func create(object client.Object, fields string) error {
	if err := yaml.UnmarshalStrict([]byte(fields), object); err != nil {
		return err
	}
	return kit.Client.Create(ctx, object)
}

func patch(object client.Object, change string) error {
	merge, err := yaml.YAMLToJSON([]byte(change))
	if err != nil {
		return err
	}
	return kit.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, merge))
}

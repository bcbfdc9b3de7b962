package webhook

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	goodCode   = "def main():\n    return 'hi'\n"
	brokenCode = "\ndef main(:\n"
)

func clusterWith(objects ...client.Object) client.WithWatch {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

func validatorWith(objects ...client.Object) *validator {
	cluster := clusterWith(objects...)
	return &validator{cached: cluster, live: cluster}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

type edit func(*v1alpha1.FunctionApp)

func hello(edits ...edit) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{
		ObjectMeta: named("hello"),
		Spec:       v1alpha1.FunctionAppSpec{Language: "python", Code: v1alpha1.Code{Inline: goodCode}},
	}
	for _, apply := range edits {
		apply(app)
	}
	return app
}

func broken(app *v1alpha1.FunctionApp)        { app.Spec.Code.Inline = brokenCode }
func inCobol(app *v1alpha1.FunctionApp)       { app.Spec.Language = "cobol" }
func badEntrypoint(app *v1alpha1.FunctionApp) { app.Spec.Entrypoint = "main.nope" }
func newVersion(app *v1alpha1.FunctionApp)    { app.Spec.Version = "2" }

func badVariable(app *v1alpha1.FunctionApp) {
	app.Spec.Env = []v1alpha1.EnvVar{{Name: "RESOURCE_VERSION_COUNT"}}
}

func skipping(app *v1alpha1.FunctionApp) {
	metav1.SetMetaDataAnnotation(&app.ObjectMeta, v1alpha1.SkipStaticCheckAnnotation, "true")
}

func fromConfigMap(app *v1alpha1.FunctionApp) {
	app.Spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "src"}}
}

func scaledTo(replicas int32) edit {
	return func(app *v1alpha1.FunctionApp) { app.Spec.Scaling = &v1alpha1.Scaling{MinReplicas: &replicas} }
}

func TestWhatTheControllerWouldRejectIsRefused(t *testing.T) {
	g, v := NewWithT(t), validatorWith()
	g.Expect(v.ValidateCreate(t.Context(), hello())).To(BeEmpty())
	for text, app := range map[string]*v1alpha1.FunctionApp{
		"SyntaxError: main.py:2: '(' was never closed: def main(:": hello(broken),
		"EntrypointNotFound: main.py:":                             hello(badEntrypoint),
		"UnknownLanguage:":                                         hello(inCobol, fromConfigMap, skipping),
		"InvalidSettings:":                                         hello(badVariable),
		"InvalidSource:":                                           hello(func(app *v1alpha1.FunctionApp) { app.Spec.Code.Inline = " " }),
	} {
		g.Expect(v.ValidateCreate(t.Context(), app)).Error().To(MatchError(HavePrefix(text)))
		g.Expect(v.ValidateUpdate(t.Context(), hello(), app)).Error().To(MatchError(HavePrefix(text)))
	}
}

func TestAnnotationTurnsTheStaticCheckOff(t *testing.T) {
	for _, value := range []string{"true", "True"} {
		app := hello(broken)
		metav1.SetMetaDataAnnotation(&app.ObjectMeta, v1alpha1.SkipStaticCheckAnnotation, value)
		NewWithT(t).Expect(validatorWith().ValidateCreate(t.Context(), app)).To(BeEmpty())
	}
}

func TestAppThatWasStoredBrokenStaysOpenToOtherEdits(t *testing.T) {
	g, v := NewWithT(t), validatorWith()
	for _, fault := range []edit{broken, inCobol, badEntrypoint, badVariable} {
		old := hello(fault, skipping)
		g.Expect(v.ValidateUpdate(t.Context(), old, hello(fault, scaledTo(3)))).To(BeEmpty())
		g.Expect(v.ValidateUpdate(t.Context(), old, hello(fault, newVersion))).To(HaveLen(1))
		g.Expect(v.ValidateDelete(t.Context(), old)).To(BeEmpty())
	}
	deleted := hello(broken, func(app *v1alpha1.FunctionApp) { app.DeletionTimestamp = new(metav1.Now()) })
	g.Expect(v.ValidateUpdate(t.Context(), hello(), deleted)).To(BeEmpty())

	stillBroken := hello(func(app *v1alpha1.FunctionApp) { app.Spec.Code.Inline = "def" })
	g.Expect(v.ValidateUpdate(t.Context(), hello(broken), stillBroken)).Error().To(HaveOccurred())
}

func TestCodeInAConfigMapEarnsOnlyAWarning(t *testing.T) {
	g := NewWithT(t)
	holding := func(code string) *validator {
		return validatorWith(&corev1.ConfigMap{ObjectMeta: named("src"), Data: map[string]string{"main.py": code}})
	}
	g.Expect(holding(goodCode).ValidateCreate(t.Context(), hello(fromConfigMap))).To(BeEmpty())
	g.Expect(holding(brokenCode).ValidateCreate(t.Context(), hello(fromConfigMap))).
		To(ConsistOf(HavePrefix(`the code now in ConfigMap "src" will be rejected: SyntaxError: main.py:2:`)))
	g.Expect(validatorWith().ValidateCreate(t.Context(), hello(fromConfigMap))).
		To(ConsistOf(HavePrefix(`ReferenceNotFound: ConfigMap "src"`)))
}

func TestBrokenFilesThatAreNotImportedEarnAFewWarnings(t *testing.T) {
	app := hello(func(app *v1alpha1.FunctionApp) {
		app.Spec.Code = v1alpha1.Code{Files: map[string]v1alpha1.FileText{
			"main.py": goodCode, "a.py": "(", "b.py": "(", "c.py": "(", "d.py": "(", "e.py": "(",
		}}
	})
	NewWithT(t).Expect(validatorWith().ValidateCreate(t.Context(), app)).To(HaveExactElements(
		ContainSubstring("a.py:1:"), ContainSubstring("b.py:1:"), ContainSubstring("c.py:1:"), "2 more files have syntax errors"))
}

func withReferences(app *v1alpha1.FunctionApp) {
	app.Spec.Secrets = []v1alpha1.ObjectName{"present", "absent"}
	app.Spec.ConfigMaps = []v1alpha1.ObjectName{"present"}
	app.Spec.EnvFrom = []v1alpha1.EnvFromSource{{SecretRef: &v1alpha1.Reference{Name: "spare", Optional: true}}}
}

func TestMissingSecretsAndConfigMapsAreNamed(t *testing.T) {
	v := validatorWith(&corev1.Secret{ObjectMeta: named("present")})
	NewWithT(t).Expect(v.ValidateCreate(t.Context(), hello(withReferences))).
		To(ConsistOf(ContainSubstring(`ConfigMap "present" does not exist`), ContainSubstring(`Secret "absent" does not exist`)))
}

func TestRolloutThatWillNotFitEarnsAWarning(t *testing.T) {
	g := NewWithT(t)
	twoPods := &corev1.ResourceQuota{
		ObjectMeta: named("small"), Spec: corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{"pods": resource.MustParse("2")}},
	}
	g.Expect(validatorWith(twoPods).ValidateCreate(t.Context(), hello(scaledTo(2)))).To(BeEmpty())
	tooMany := ConsistOf(HavePrefix("QuotaExceeded: ResourceQuota small has no room for 3 more pods"))
	g.Expect(validatorWith(twoPods).ValidateCreate(t.Context(), hello(scaledTo(3)))).To(tooMany)

	tenant := &v1alpha1.FunctionTenant{ObjectMeta: metav1.ObjectMeta{Name: "team"}}
	tenant.Spec.Defaults = &v1alpha1.TenantDefaults{Scaling: hello(scaledTo(3)).Spec.Scaling}
	g.Expect(validatorWith(twoPods, tenant).ValidateCreate(t.Context(), hello())).To(tooMany)
}

func TestRoomThatAWarmRevisionGivesUpEarnsNoWarning(t *testing.T) {
	g, two := NewWithT(t), corev1.ResourceList{"services": resource.MustParse("2")}
	v := validatorWith(&corev1.ResourceQuota{ObjectMeta: named("small"), Status: corev1.ResourceQuotaStatus{Hard: two, Used: two}})
	app := hello()
	app.Status.Stable, app.Status.Instances = &v1alpha1.Release{FunctionName: "stable"}, []v1alpha1.Instance{{Name: "stable"}}
	g.Expect(v.ValidateCreate(t.Context(), app)).To(ConsistOf(ContainSubstring("services: needs 1")))
	app.Status.Instances = append(app.Status.Instances, v1alpha1.Instance{Name: "warm"})
	g.Expect(v.ValidateCreate(t.Context(), app)).To(BeEmpty())
}

func TestFailedReadNeitherRefusesNorWarns(t *testing.T) {
	down := errors.New("the API server is slow")
	cluster := interceptor.NewClient(clusterWith(), interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return down
		},
		List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error { return down },
	})
	v := &validator{cached: cluster, live: cluster}
	NewWithT(t).Expect(v.ValidateCreate(t.Context(), hello(fromConfigMap, withReferences))).To(BeEmpty())
}

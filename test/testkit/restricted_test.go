package testkit

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"functionapp.dev/operator/api/v1alpha1"
)

const restrictedByDefault = `
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - name: PodSecurity
    configuration:
      apiVersion: pod-security.admission.config.k8s.io/v1
      kind: PodSecurityConfiguration
      defaults: {enforce: restricted}
      exemptions: {namespaces: [fission]}
`

// This needs an API server of its own, since no label can set the cluster's default.
func TestAppsRunWhereTheAPIServerEnforcesRestrictedWithNoLabel(t *testing.T) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "admission.yaml")
	g.Expect(os.WriteFile(file, []byte(restrictedByDefault), 0o600)).To(Succeed())
	kit := New(t, Options{Environment: func(e *envtest.Environment) {
		e.ControlPlane.GetAPIServer().Configure().Set("admission-control-config-file", file)
	}})
	namespace, err := kit.NewNamespace(t.Context(), "strict")
	g.Expect(err).NotTo(HaveOccurred())

	var apps []*v1alpha1.FunctionApp
	for name, edit := range map[string]func(*v1alpha1.FunctionAppSpec){
		"plain": func(*v1alpha1.FunctionAppSpec) {},
		"built": func(spec *v1alpha1.FunctionAppSpec) { spec.Build = &v1alpha1.Build{Command: "make"} },
	} {
		app := &v1alpha1.FunctionApp{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec:       v1alpha1.FunctionAppSpec{Language: "python", Code: v1alpha1.Code{Inline: "def main():\n    return 'hi'\n"}},
		}
		edit(&app.Spec)
		g.Expect(kit.Client.Create(t.Context(), app)).To(Succeed())
		apps = append(apps, app)
	}
	for _, app := range apps {
		g.Expect(kit.WaitForReady(t.Context(), app)).To(Succeed())
		g.Expect(app.Status.RestrictedByDefault).To(BeTrue(), app.Name)
	}
}

package gitops

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/internal/cli/manifest"
)

func named(objects []*unstructured.Unstructured, kind, name string) *unstructured.Unstructured {
	return objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool {
		return o.GetKind() == kind && (name == "" || o.GetName() == name)
	})]
}

func asYAML(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}

func TestGeneratedNamesReachEveryReference(t *testing.T) {
	spec := func(configMap, secret string) string {
		return `{language: python, code: {configMapRef: {name: ` + configMap + `}}, configMaps: [` + configMap + `, other], secrets: [` + secret + `],
  envFrom: [{configMapRef: {name: ` + configMap + `}}, {secretRef: {name: ` + secret + `}}],
  env: [{name: same, valueFrom: {configMapKeyRef: {name: ` + configMap + `, key: a}}}, {name: B, valueFrom: {secretKeyRef: {name: ` + secret + `, key: a}}}]}`
	}
	objects := kustomized(t, "config/kustomize", `resources: [app.yaml]
configMapGenerator: [{name: same, literals: [a=1]}]
secretGenerator: [{name: same, literals: [a=2]}]`, map[string]string{
		"app.yaml": "apiVersion: functionapp.dev/v1alpha1\nkind: FunctionApp\nmetadata: {name: app}\nspec: " + spec("same", "same"),
	})

	g, configMap, secret := NewWithT(t), named(objects, "ConfigMap", "").GetName(), named(objects, "Secret", "").GetName()
	g.Expect([]string{configMap, secret}).To(HaveEach(HavePrefix("same-")))
	g.Expect(asYAML(field(named(objects, "FunctionApp", ""), "spec"))).To(MatchYAML(spec(configMap, secret)))
}

func TestPatchesOfKubernetesOwnKindsMergeAsWithoutTheComponent(t *testing.T) {
	const deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers: "
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: "
	const kustomization = "namespace: shop\nresources: [base.yaml]\npatches: [{path: deployment.yaml}, {path: service.yaml}]"
	files := map[string]string{
		"base.yaml":       deployment + "[{name: a, image: a, args: [x], env: [{name: A}]}, {name: b, image: b}]\n---\n" + service + "[{port: 1, protocol: TCP}]",
		"deployment.yaml": deployment + "[{name: a, args: [z], env: [{name: B}]}]",
		"service.yaml":    service + "[{port: 1, protocol: UDP}]",
	}
	g, with := NewWithT(t), kustomized(t, "config/kustomize", kustomization, files)
	g.Expect(field(named(with, "Deployment", ""), "spec.template.spec.containers")).To(HaveLen(2))
	g.Expect(with).To(Equal(kustomized(t, "", kustomization, files)))
}

func TestEveryEnvironmentOfTheExampleIsValidAndInItsOwnTenant(t *testing.T) {
	repository, err := Checkout(t.TempDir())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, c := range []struct{ set, stage, tenant string }{
		{"environments", "dev", "shop-dev"}, {"environments", "prod", "shop-prod"}, {"previews", "preview", "shop-pr-42"},
	} {
		t.Run(c.stage, func(t *testing.T) {
			g := NewWithT(t)
			application, err := repository.Application("argocd/"+c.set+".yaml", map[string]string{"environment": c.stage, "number": "42", "head_sha": "abc"})
			g.Expect(err).NotTo(HaveOccurred())
			objects, err := repository.Render(application)
			g.Expect(err).NotTo(HaveOccurred())

			tenant := named(objects, "FunctionTenant", c.tenant)
			var files []manifest.File
			for _, object := range objects {
				files = append(files, manifest.File{Name: object.GetName(), Content: []byte(asYAML(object))})
				if object != tenant {
					g.Expect(object.GetNamespace()).To(Equal(c.tenant))
				}
			}
			g.Expect(tenant.GetNamespace()).To(BeEmpty())
			g.Expect(field(tenant, "spec.expiry") != nil).To(Equal(c.stage == "preview"))
			// With no warning either, so each app's code was found under its generated name and checked.
			g.Expect(manifest.Validate(t.Context(), files, "default")).To(Equal(manifest.Result{Checked: 3}))
			g.Expect(field(named(objects, "FunctionApp", "greeter"), "spec.env")).To(ConsistOf(
				map[string]any{"name": "GREETING", "value": "Hello"}, map[string]any{"name": "STAGE", "value": c.stage}))
		})
	}
}

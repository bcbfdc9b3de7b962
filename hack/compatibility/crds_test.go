package main

import (
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestSchemaChanges(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`properties: {a: {}, b: {}}`, `properties: {b: {}}`, "x.a: removed"},
		{`properties: {a: {}}`, `{properties: {a: {}, b: {}}, required: [b]}`, "x.b: now required"},
		{`maxLength: 9`, `maxLength: 8`, "x: maxLength lowered to 8"},
		{`{}`, `maxItems: 8`, "x: maxItems lowered to 8"},
		{`items: {minimum: 0}`, `items: {minimum: 1}`, "x[]: minimum raised to 1"},
		{`additionalProperties: {type: string}`, `additionalProperties: {type: integer}`, "x.*: its Type changed"},
		{`additionalProperties: {type: string}`, `properties: {a: {type: string}}`, "x: no longer a map"},
		{`enum: [A, B]`, `enum: [A, C]`, `x: no longer takes ["B"]`},
		{`{}`, `enum: [A]`, `x: now limited to ["A"]`},
		{`pattern: a+`, `pattern: a`, "x: new pattern a"},
		{`{}`, `x-kubernetes-validations: [{rule: self > 1}]`, "x: new rule self > 1"},
		{`{}`, `default: 1`, "x: its Default changed"},
		{`x-kubernetes-list-type: atomic`, `x-kubernetes-list-type: set`, "x: its XListType changed"},

		{`properties: {a: {}}`, `properties: {a: {}, b: {maxLength: 1, properties: {c: {}}, required: [c]}}`, ""},
		{`{minimum: 1, maximum: 2, description: a}`, `{minimum: 0, maximum: 3, description: b}`, ""},
		{`enum: [A]`, `enum: [A, B]`, ""},
		{`{enum: [A], pattern: a, maxLength: 1, required: [a], x-kubernetes-validations: [{rule: a}]}`, `{}`, ""},
		{`x-kubernetes-validations: [{rule: a, message: b}]`, `x-kubernetes-validations: [{rule: a, message: c}]`, ""},
	} {
		t.Run(c.old+" to "+c.now, func(t *testing.T) {
			g := NewWithT(t)
			var old, now schema
			g.Expect(yaml.UnmarshalStrict([]byte(c.old), &old)).To(Succeed())
			g.Expect(yaml.UnmarshalStrict([]byte(c.now), &now)).To(Succeed())
			var r report
			r.compareSchemas("x", old, now)
			g.Expect(r).To(reportOnly(c.want))
		})
	}
}

func reportOnly(line string) OmegaMatcher {
	if line == "" {
		return BeEmpty()
	}
	return ConsistOf(line)
}

func TestChangesToOurOwnCRD(t *testing.T) {
	crds, err := readCRDs("../..")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for want, change := range map[string]func(*crd){
		"": func(c *crd) { c.Names.ShortNames = append(c.Names.ShortNames, "fa") },
		"FunctionApp: the scope changed from Namespaced to Cluster": func(c *crd) { c.Scope = apiextensionsv1.ClusterScoped },
		"FunctionApp: the name fnapp was removed":                   func(c *crd) { c.Names.ShortNames = nil },
		"v1alpha1 FunctionApp: no longer served":                    func(c *crd) { c.Versions[0].Name = "v1" },
		"v1alpha1 FunctionApp: the status subresource was removed":  func(c *crd) { c.Versions[0].Subresources = nil },
		"v1alpha1 FunctionApp.spec.timeout: removed": func(c *crd) {
			delete(c.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, "timeout")
		},
	} {
		old := crds["FunctionApp"]
		now := old.DeepCopy()
		change(now)
		var r report
		r.compareCRDs(old.Names.Kind, old, *now)
		NewWithT(t).Expect(r).To(reportOnly(want))
	}
}

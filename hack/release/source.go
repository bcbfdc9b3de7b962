package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
)

const packageName = "functionapp-operator"

type (
	object = *unstructured.Unstructured
	fields = map[string]any
	schema = apiextensionsv1.JSONSchemaProps
)

// source is what config/ installs.
type source struct {
	objects []object
	// monitoring and replicated are what those optional folders of config/ install.
	monitoring, replicated []object
	deployment             object
	crds                   []apiextensionsv1.CustomResourceDefinition
	// version is the tag of the image in config/, which a release may replace with another.
	version, repository, tag string
}

var taggedImage = regexp.MustCompile(`^([\w.:/-]+):(\w[\w.-]*)$`)

func readSource(image string) (*source, error) {
	objects, defaultErr := build("config/default")
	monitoring, monitoringErr := build("config/monitoring")
	replicated, replicatedErr := build("config/replicated")
	if err := cmp.Or(defaultErr, monitoringErr, replicatedErr); err != nil {
		return nil, err
	}
	s := &source{objects: objects, monitoring: monitoring, replicated: replicated, deployment: ofKind(objects, "Deployment")[0]}
	for _, crd := range ofKind(objects, "CustomResourceDefinition") {
		s.crds = append(s.crds, convert[apiextensionsv1.CustomResourceDefinition](crd))
	}
	manager := managerOf(s.deployment)
	configured := manager["image"].(string)
	image = cmp.Or(image, configured)
	parts := taggedImage.FindStringSubmatch(image)
	if parts == nil {
		return nil, fmt.Errorf("the image %q must have a tag, like registry.example.com/%s:1.0.0", image, packageName)
	}
	manager["image"] = image
	s.version, s.repository, s.tag = configured[strings.LastIndex(configured, ":")+1:], parts[1], parts[2]
	return s, nil
}

// build does what kubectl kustomize does.
func build(folder string) ([]object, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), folder)
	if err != nil {
		return nil, fmt.Errorf("building %s: %w", folder, err)
	}
	var objects []object
	for _, resource := range resources.Resources() {
		objects = append(objects, convert[object](resource))
	}
	return objects, nil
}

func where(objects []object, keep func(object) bool) []object {
	return slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return !keep(o) })
}

func ofKind(objects []object, kinds ...string) []object {
	return where(objects, func(o object) bool { return slices.Contains(kinds, o.GetKind()) })
}

// isOfWebhook matches the objects that config/webhook adds.
func isOfWebhook(o object) bool {
	return o.GetKind() == "ValidatingWebhookConfiguration" || strings.HasPrefix(o.GetName(), "functionapp-webhook")
}

func at(parent fields, path ...string) fields {
	for _, name := range path {
		parent = parent[name].(fields)
	}
	return parent
}

func managerOf(deployment object) fields {
	return at(deployment.Object, "spec", "template", "spec")["containers"].([]any)[0].(fields)
}

func schemaOf(crd apiextensionsv1.CustomResourceDefinition) schema {
	return *crd.Spec.Versions[0].Schema.OpenAPIV3Schema
}

func convert[T any](value any) T {
	converted := new(T)
	return *must(converted, json.Unmarshal(must(json.Marshal(value)), converted))
}

func toYAML(value any) string { return string(must(yaml.Marshal(value))) }

func generatedYAML(value any) string { return "# " + generatedNote + "\n" + toYAML(value) }

func documents(objects []object) string {
	var text strings.Builder
	for _, o := range objects {
		text.WriteString("---\n" + toYAML(o))
	}
	return text.String()
}

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const crdFolder = "config/crd/bases"

type (
	crd     = apiextensionsv1.CustomResourceDefinitionSpec
	version = apiextensionsv1.CustomResourceDefinitionVersion
	schema  = apiextensionsv1.JSONSchemaProps
)

// readCRDs returns a tree's definitions by kind.
func readCRDs(tree string) (map[string]crd, error) {
	folder := filepath.Join(tree, crdFolder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	crds := map[string]crd{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		var definition apiextensionsv1.CustomResourceDefinition
		if err := yaml.UnmarshalStrict(content, &definition); err != nil {
			return nil, fmt.Errorf("%s in %s: %w", entry.Name(), folder, err)
		}
		crds[definition.Spec.Names.Kind] = definition.Spec
	}
	return crds, nil
}

// compareCRDs does not use crdify, which ignores names, subresources and a version that is no longer
// served, and reports any change to a CEL rule or its message as a raw diff.
func (r *report) compareCRDs(kind string, old, now crd) {
	if old.Scope != now.Scope {
		r.add(kind, "the scope changed from %s to %s", old.Scope, now.Scope)
	}
	for _, name := range without(namesOf(old), namesOf(now)) {
		r.add(kind, "the name %s was removed", name)
	}
	for _, was := range old.Versions {
		i := slices.IndexFunc(now.Versions, func(v version) bool { return v.Name == was.Name && v.Served })
		switch where := was.Name + " " + kind; {
		case !was.Served:
		case i < 0:
			r.add(where, "no longer served")
		default:
			r.compareVersions(where, was, now.Versions[i])
		}
	}
}

// namesOf lists the names by which kubectl get finds a kind.
func namesOf(c crd) []string {
	return slices.Concat([]string{c.Names.Plural + "." + c.Group, c.Names.Singular}, c.Names.ShortNames, c.Names.Categories)
}

func (r *report) compareVersions(where string, old, now version) {
	if old.Subresources != nil && old.Subresources.Status != nil && (now.Subresources == nil || now.Subresources.Status == nil) {
		r.add(where, "the status subresource was removed")
	}
	for _, field := range without(old.SelectableFields, now.SelectableFields) {
		r.add(where, "%s can no longer be selected", field.JSONPath)
	}
	r.compareSchemas(where, *old.Schema.OpenAPIV3Schema, *now.Schema.OpenAPIV3Schema)
}

// compareSchemas reports whatever could refuse, drop or reinterpret an object that was valid.
func (r *report) compareSchemas(path string, old, now schema) {
	r.compareConstraints(path, old, now)
	for _, name := range without(now.Required, old.Required) {
		r.add(path+"."+name, "now required")
	}
	for _, name := range slices.Sorted(maps.Keys(old.Properties)) {
		if property, found := now.Properties[name]; found {
			r.compareSchemas(path+"."+name, old.Properties[name], property)
		} else {
			r.add(path+"."+name, "removed")
		}
	}
	// Where only one of the two has these, the type or the properties have changed too.
	if old.Items != nil && now.Items != nil {
		r.compareSchemas(path+"[]", *old.Items.Schema, *now.Items.Schema)
	}
	if old.AdditionalProperties != nil && now.AdditionalProperties != nil {
		r.compareSchemas(path+".*", *old.AdditionalProperties.Schema, *now.AdditionalProperties.Schema)
	} else if old.AdditionalProperties != nil {
		r.add(path, "no longer a map")
	}
}

func (r *report) compareConstraints(path string, old, now schema) {
	for _, tightened := range []string{
		lowered("maximum", old.Maximum, now.Maximum), raised("minimum", old.Minimum, now.Minimum),
		lowered("maxLength", old.MaxLength, now.MaxLength), raised("minLength", old.MinLength, now.MinLength),
		lowered("maxItems", old.MaxItems, now.MaxItems), raised("minItems", old.MinItems, now.MinItems),
		lowered("maxProperties", old.MaxProperties, now.MaxProperties), raised("minProperties", old.MinProperties, now.MinProperties),
	} {
		if tightened != "" {
			r.add(path, "%s", tightened)
		}
	}
	if len(old.Enum) == 0 && len(now.Enum) > 0 {
		r.add(path, "now limited to %v", valuesOf(now))
	} else if lost := without(valuesOf(old), valuesOf(now)); len(now.Enum) > 0 && len(lost) > 0 {
		r.add(path, "no longer takes %v", lost)
	}
	// Only a person can tell whether a new pattern or rule accepts all that the old one did.
	if now.Pattern != "" && now.Pattern != old.Pattern {
		r.add(path, "new pattern %s", now.Pattern)
	}
	for _, rule := range without(rulesOf(now), rulesOf(old)) {
		r.add(path, "new rule %s", rule)
	}
	for field, was := range reflect.ValueOf(old).Fields() {
		if !slices.Contains(handledKeywords, field.Name) && !reflect.DeepEqual(was.Interface(), reflect.ValueOf(now).FieldByName(field.Name).Interface()) {
			r.add(path, "its %s changed", field.Name)
		}
	}
}

// handledKeywords have checks of their own, or may change freely. Any change to another, such as Type, Default or XListType, is a break.
var handledKeywords = []string{
	"Description", "Title", "Example", "Required", "Properties", "Items", "AdditionalProperties", "Enum", "Pattern", "XValidations",
	"Maximum", "Minimum", "MaxLength", "MinLength", "MaxItems", "MinItems", "MaxProperties", "MinProperties",
}

func lowered[T int64 | float64](keyword string, old, now *T) string {
	if now != nil && (old == nil || *now < *old) {
		return fmt.Sprintf("%s lowered to %v", keyword, *now)
	}
	return ""
}

func raised[T int64 | float64](keyword string, old, now *T) string {
	if now != nil && (old == nil || *now > *old) {
		return fmt.Sprintf("%s raised to %v", keyword, *now)
	}
	return ""
}

func valuesOf(s schema) (values []string) {
	for _, value := range s.Enum {
		values = append(values, string(value.Raw))
	}
	return values
}

func rulesOf(s schema) (rules []string) {
	for _, validation := range s.XValidations {
		rules = append(rules, validation.Rule)
	}
	return rules
}

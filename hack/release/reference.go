package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// referenceFiles is made from the CRDs and not from the Go types, so it states what the API server enforces.
func referenceFiles(s *source) files {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- %s -->\n# API reference\n\n", generatedNote)
	fmt.Fprintf(&page, "Every field of `%s/%s`. `kubectl explain` prints the same text.\n\n", s.crds[0].Spec.Group, s.crds[0].Spec.Versions[0].Name)
	for _, crd := range s.crds {
		fmt.Fprintf(&page, "- [%s](#%s)\n", crd.Spec.Names.Kind, crd.Spec.Names.Singular)
	}
	for _, crd := range s.crds {
		describeKind(&page, crd)
	}
	return files{"docs/api.md": page.String()}
}

func describeKind(page *strings.Builder, crd apiextensionsv1.CustomResourceDefinition) {
	names, root := crd.Spec.Names, schemaOf(crd)
	scope := map[apiextensionsv1.ResourceScope]string{apiextensionsv1.NamespaceScoped: "Namespaced", apiextensionsv1.ClusterScoped: "Cluster-scoped"}
	fmt.Fprintf(page, "\n## %s\n\n%s\n\n%s. Short name: `%s`.\n", names.Kind, escape(root.Description), scope[crd.Spec.Scope], strings.Join(names.ShortNames, "`, `"))
	for _, part := range []string{"spec", "status"} {
		fmt.Fprintf(page, "\n### %s %s\n\n", names.Kind, part)
		page.WriteString("| Field | Type | Meaning | Rules |\n|---|---|---|---|\n")
		walk(root.Properties[part], nil, func(f field) bool {
			fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", strings.Join(f.path, "."), typeName(f.schema), escape(f.Description), escape(strings.Join(rules(f), "; ")))
			return !ofKubernetes(f)
		})
	}
}

// ofKubernetes reports whether the fields below this one are Kubernetes' own, and so are documented there.
func ofKubernetes(f field) bool {
	return f.name() == "conditions" || f.name() == "affinity" || slices.Contains(f.path, "volumes[]")
}

type field struct {
	schema
	// path has [] after the name of each list that it goes through.
	path     []string
	required bool
}

func (f field) name() string { return f.path[len(f.path)-1] }

// walk visits the fields below parent in order, and those below each for which visit returns true.
func walk(parent schema, path []string, visit func(field) bool) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		child := parent.Properties[name]
		if !visit(field{child, append(slices.Clone(path), name), slices.Contains(parent.Required, name)}) {
			continue
		}
		if child.Items != nil {
			child, name = *child.Items.Schema, name+"[]"
		}
		walk(child, append(slices.Clone(path), name), visit)
	}
}

func typeName(s schema) string {
	switch {
	case s.XIntOrString:
		return "number or string"
	case s.Items != nil:
		return "list of " + typeName(*s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + typeName(*s.AdditionalProperties.Schema)
	case s.Format == "date-time":
		return "time"
	case s.Format == "byte":
		return "base64"
	}
	return s.Type
}

func rules(f field) []string {
	var found []string
	if f.required {
		found = append(found, "required")
	}
	if f.Default != nil {
		found = append(found, fmt.Sprintf("default `%s`", f.Default.Raw))
	}
	found = append(found, constraints(f.schema)...)
	if f.Items != nil {
		if each := constraints(*f.Items.Schema); len(each) > 0 {
			found = append(found, "each: "+strings.Join(each, "; "))
		}
	}
	return found
}

func constraints(s schema) []string {
	found := slices.Concat(bound("at least %v", s.Minimum), bound("at most %v", s.Maximum),
		bound("up to %d characters", s.MaxLength), bound("up to %d items", s.MaxItems), bound("up to %d entries", s.MaxProperties))
	if len(s.Enum) > 0 {
		found = append(found, "one of `"+strings.Join(convert[[]string](s.Enum), "`, `")+"`")
	}
	if s.Pattern != "" && !s.XIntOrString && s.Format == "" {
		found = append(found, "matches `"+s.Pattern+"`")
	}
	if len(s.XListMapKeys) > 0 {
		found = append(found, "keyed by `"+strings.Join(s.XListMapKeys, "`, `")+"`")
	}
	for _, validation := range s.XValidations {
		if validation.Message != "" {
			found = append(found, validation.Message)
		}
	}
	return found
}

func bound[T any](format string, limit *T) []string {
	if limit == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, *limit)}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// escape fits text to a table's cell. What stands between backticks is code.
func escape(text string) string {
	parts := strings.Split(oneLine(text), "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("<", "&lt;", "*", `\*`).Replace(parts[i])
	}
	return strings.ReplaceAll(strings.Join(parts, "`"), "|", `\|`)
}

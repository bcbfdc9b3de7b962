package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

const (
	kindKey     = "x-kubernetes-group-version-kind"
	strategyKey = "x-kubernetes-patch-strategy"
	mergeKey    = "x-kubernetes-patch-merge-key"
)

func kustomizeFiles(s *source) files {
	return files{"config/kustomize/references.yaml": references(s), "config/kustomize/schema.json": mergeSchema(s)}
}

// references lists the fields that name a ConfigMap or a Secret. The API names all of them alike.
func references(s *source) string {
	kindNamedBy := map[string]string{
		"configMapRef": "ConfigMap", "configMapKeyRef": "ConfigMap", "configMaps": "ConfigMap",
		"secretRef": "Secret", "secretKeyRef": "Secret", "secrets": "Secret", "imagePullSecrets": "Secret",
	}
	app := s.crds[slices.IndexFunc(s.crds, func(crd apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == "FunctionApp" })]
	found := map[string][]fields{}
	walk(schemaOf(app).Properties["spec"], []string{"spec"}, func(f field) bool {
		kind, refers := kindNamedBy[f.name()]
		if refers {
			path := strings.ReplaceAll(strings.Join(f.path, "/"), "[]", "")
			if f.Items == nil || f.Items.Schema.Type == "object" {
				path += "/name"
			}
			found[kind] = append(found[kind], fields{"group": app.Spec.Group, "kind": app.Spec.Names.Kind, "path": path})
		}
		return !refers
	})
	return generatedYAML(fields{"nameReference": []fields{
		{"version": "v1", "kind": "ConfigMap", "fieldSpecs": found["ConfigMap"]},
		{"version": "v1", "kind": "Secret", "fieldSpecs": found["Secret"]},
	}})
}

// mergeSchema tells kustomize which lists merge by key. It replaces kustomize's own schema, so it must cover
// Kubernetes' kinds too. Otherwise a patch of one container of a Deployment would silently drop the others.
func mergeSchema(s *source) string {
	all, paths := convert[map[string]fields](openapi.Schema().Definitions), map[string]fields{}
	for _, crd := range s.crds {
		group, version, kind := crd.Spec.Group, crd.Spec.Versions[0].Name, crd.Spec.Names.Kind
		gvk := fields{"group": group, "version": version, "kind": kind}
		all[group+"."+version+"."+kind] = fields{kindKey: []fields{gvk}, "properties": fields{
			"metadata": fields{"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
			"spec":     convert[fields](schemaOf(crd).Properties["spec"]),
		}}
		// kustomize treats a kind as cluster-scoped if it has no namespaced path.
		if crd.Spec.Scope == apiextensionsv1.ClusterScoped {
			paths["/apis/"+group+"/"+version+"/"+crd.Spec.Names.Plural] = fields{"get": fields{kindKey: gvk}}
		}
	}
	p := pruner{all: all, pruned: map[string]fields{}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name][kindKey] != nil && !strings.HasSuffix(name, "List") {
			p.definition(name)
		}
	}
	return `{"description": "` + generatedNote + "\",\n\"paths\": " + linePerEntry(paths) + ",\n\"definitions\": " + linePerEntry(p.pruned) + "}\n"
}

// pruner cuts schemas down to the paths that lead to a list with a merge strategy.
type pruner struct{ all, pruned map[string]fields }

func (p pruner) definition(name string) fields {
	if _, seen := p.pruned[name]; !seen {
		p.pruned[name] = nil // A schema may refer to itself.
		p.pruned[name] = p.prune(p.all[name])
	}
	return p.pruned[name]
}

// prune returns nil if nothing is left.
func (p pruner) prune(whole fields) fields {
	kept := fields{}
	if ref, found := whole["$ref"].(string); found && p.definition(strings.TrimPrefix(ref, "#/definitions/")) != nil {
		kept["$ref"] = ref
	}
	if items, found := whole["items"].(fields); found {
		maps.Copy(kept, strategyOf(whole))
		if items = p.prune(items); items != nil {
			kept["type"], kept["items"] = "array", items
		} else if len(kept) > 0 {
			kept["type"], kept["items"] = "array", fields{}
		}
	}
	if properties := p.pruneProperties(whole); len(properties) > 0 {
		kept["properties"] = properties
	}
	if len(kept) == 0 {
		return nil
	}
	if kinds, found := whole[kindKey]; found {
		kept[kindKey] = kinds
	}
	return kept
}

func (p pruner) pruneProperties(whole fields) fields {
	properties, _ := whole["properties"].(fields)
	kept := fields{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if name == "status" {
			continue
		}
		if property := p.prune(properties[name].(fields)); property != nil {
			kept[name] = property
		}
	}
	return kept
}

func strategyOf(list fields) fields {
	const listKeys = "x-kubernetes-list-map-keys"
	strategy := fields{}
	if list[strategyKey] != nil {
		for _, key := range []string{strategyKey, mergeKey, listKeys} {
			if list[key] != nil {
				strategy[key] = list[key]
			}
		}
	} else if keys, _ := list[listKeys].([]any); len(keys) == 1 {
		strategy[strategyKey], strategy[mergeKey] = "merge", keys[0]
	}
	return strategy
}

func linePerEntry(entries map[string]fields) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name] != nil {
			lines = append(lines, `"`+name+`": `+string(must(json.Marshal(entries[name]))))
		}
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}"
}

package pack

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/cli/manifest"
)

const kind = "FunctionApp"

// draft returns the app without its code, and its spec: the folder's SettingsFile, with the options over it.
// It stays untyped, so that it holds just the fields that the user wrote, misspelt ones too.
func draft(folderName string, file *manifest.File, options Options) (*unstructured.Unstructured, map[string]any, error) {
	app, err := readSettings(file)
	if err != nil {
		return nil, nil, err
	}
	app.SetAPIVersion(cmp.Or(app.GetAPIVersion(), v1alpha1.GroupVersion.String()))
	app.SetKind(kind)
	app.SetNamespace(cmp.Or(options.Namespace, app.GetNamespace()))
	if app.SetName(cmp.Or(options.Name, app.GetName(), nameOf(folderName))); app.GetName() == "" {
		return nil, nil, errors.New("the folder's name does not make an app's name; pass --name")
	}

	spec := app.Object["spec"].(map[string]any)
	for field, value := range map[string]string{"language": options.Language, "entrypoint": options.Entrypoint, "version": options.Version} {
		if value != "" {
			spec[field] = value
		}
	}
	for _, pair := range options.Env {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, nil, errors.New("--env must be like NAME=value")
		}
		env, _ := spec["env"].([]any)
		env = slices.DeleteFunc(env, func(entry any) bool {
			variable, _ := entry.(map[string]any)
			return variable["name"] == name
		})
		spec["env"] = append(env, map[string]any{"name": name, "value": value})
	}
	return app, spec, nil
}

// routeAllPaths gives a whole app every path below its route, unless the settings have made that choice.
func routeAllPaths(spec map[string]any) {
	if spec["route"] == nil {
		spec["route"] = map[string]any{}
	}
	route, _ := spec["route"].(map[string]any)
	path, _ := route["path"].(string)
	if route == nil || route["prefix"] != nil || route["adopt"] != nil || route["enabled"] == false || path == "/" {
		return
	}
	route["prefix"] = true
	if route["stripPrefix"] == nil && !strings.Contains(path, "{") {
		route["stripPrefix"] = true
	}
}

func readSettings(file *manifest.File) (*unstructured.Unstructured, error) {
	app := &unstructured.Unstructured{Object: map[string]any{}}
	if file != nil {
		switch objects, findings := manifest.Objects(*file); {
		case len(findings) > 0:
			return nil, fmt.Errorf("%s:%d: %s", file.Name, findings[0].Line, findings[0].Message)
		case len(objects) > 1, len(objects) == 0 && contentLine.Match(source.PlainText(file.Content)):
			return nil, fmt.Errorf("%s must hold one FunctionApp and nothing else; a minimal one is \"spec: {timeout: 5s}\"", file.Name)
		case len(objects) == 1 && cmp.Or(objects[0].GetKind(), kind) != kind:
			return nil, fmt.Errorf("in %s, kind is %q; use %s", file.Name, objects[0].GetKind(), kind)
		case len(objects) == 1:
			app = &objects[0]
		}
	}
	for _, field := range []string{"metadata", "spec"} {
		if app.Object[field] == nil {
			app.Object[field] = map[string]any{}
		} else if _, isMap := app.Object[field].(map[string]any); !isMap {
			return nil, fmt.Errorf("in %s, %s must be a mapping", file.Name, field)
		}
	}
	for _, field := range [][]string{{"metadata", "name"}, {"metadata", "namespace"}, {"spec", "language"}} {
		if _, _, err := unstructured.NestedString(app.Object, field...); err != nil {
			return nil, fmt.Errorf("in %s, %s must be a string; put a value in quotes, or leave the field out", file.Name, strings.Join(field, "."))
		}
	}
	dropLiveState(app)
	return app, nil
}

// dropLiveState removes what kubectl get adds to a manifest. An old request annotation would
// be acted on again, and kubectl's own annotation holds the old code.
func dropLiveState(app *unstructured.Unstructured) {
	delete(app.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "finalizers"} {
		unstructured.RemoveNestedField(app.Object, "metadata", field)
	}
	unstructured.RemoveNestedField(app.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	for _, request := range v1alpha1.RequestTypes() {
		unstructured.RemoveNestedField(app.Object, "metadata", "annotations", request.Annotation())
	}
}

var (
	// contentLine matches a line that is no comment and no separator.
	contentLine = regexp.MustCompile(`(?m)^[ \t]*(?:[^#\s-]|-[^-])`)
	notInNames  = regexp.MustCompile(`[^a-z0-9]+`)
)

// nameOf makes a DNS label of a folder's name: my-app of "My App".
func nameOf(folder string) string {
	absolute, _ := filepath.Abs(folder) // The folder has been read.
	name := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-")
	return strings.TrimRight(name[:min(len(name), 63)], "-")
}

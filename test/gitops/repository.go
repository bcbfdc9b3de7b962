package gitops

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// Repository is the folder of a copy of examples/gitops, which a test may change.
type Repository string

// Checkout copies the example, and the component that it uses, into an empty folder.
func Checkout(folder string) (Repository, error) {
	const example, component = "examples/gitops", "config/kustomize"
	return Repository(filepath.Join(folder, example)), errors.Join(
		os.CopyFS(filepath.Join(folder, example), os.DirFS(root+example)),
		os.CopyFS(filepath.Join(folder, component), os.DirFS(root+component)),
	)
}

// Replace edits a file.
func (r Repository) Replace(name, old, replacement string) error {
	path := filepath.Join(string(r), name)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Contains(content, []byte(old)) {
		return fmt.Errorf("%s does not hold %q", name, old)
	}
	return os.WriteFile(path, bytes.ReplaceAll(content, []byte(old), []byte(replacement)), 0o600)
}

// Application is the part of an Argo CD Application that decides its manifests.
type Application struct {
	Metadata struct{ Name string }
	Spec     struct {
		Source struct {
			Path      string
			Kustomize map[string]any
		}
	}
}

// Application fills in the template of an ApplicationSet with what its generator would give.
func (r Repository) Application(set string, parameters map[string]string) (application Application, err error) {
	parsed, err := template.ParseFiles(filepath.Join(string(r), set))
	if err != nil {
		return application, err
	}
	var text bytes.Buffer
	if err := parsed.Option("missingkey=error").Execute(&text, parameters); err != nil {
		return application, err
	}
	var filled struct {
		Spec struct{ Template Application }
	}
	err = yaml.Unmarshal(text.Bytes(), &filled)
	return filled.Spec.Template, err
}

// Render returns an Application's manifests, with both of the marks by which Argo CD tracks them.
func (r Repository) Render(application Application) ([]*unstructured.Unstructured, error) {
	source, name := application.Spec.Source, application.Metadata.Name
	overlay := map[string]any{"resources": []string{"../" + source.Path}}
	maps.Copy(overlay, source.Kustomize)
	kustomization, err := yaml.Marshal(overlay)
	folder := filepath.Join(string(r), "rendered")
	if err := errors.Join(err, os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "kustomization.yaml"), kustomization, 0o600)); err != nil {
		return nil, err
	}
	objects, err := Kustomize(folder)
	for _, object := range objects {
		id := fmt.Sprintf("%s:%s/%s:%s/%s", name, object.GroupVersionKind().Group, object.GetKind(), object.GetNamespace(), object.GetName())
		err = errors.Join(err,
			unstructured.SetNestedField(object.Object, name, "metadata", "labels", "app.kubernetes.io/instance"),
			unstructured.SetNestedField(object.Object, id, "metadata", "annotations", "argocd.argoproj.io/tracking-id"))
	}
	return objects, err
}

// Kustomize runs kubectl kustomize.
func Kustomize(folder string) ([]*unstructured.Unstructured, error) {
	return Manifests("kubectl", "kustomize", folder)
}

// Manifests runs a program, and returns the objects that it prints.
func Manifests(program string, args ...string) ([]*unstructured.Unstructured, error) {
	var complaints strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", command, err, &complaints)
	}
	return Decode(output)
}

// Decode reads a stream of YAML or JSON.
func Decode(stream []byte) (objects []*unstructured.Unstructured, err error) {
	decoder := utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(stream), 4096)
	for {
		var object *unstructured.Unstructured
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case object != nil:
			objects = append(objects, object)
		}
	}
}

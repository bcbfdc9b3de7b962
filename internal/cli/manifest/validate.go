package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
)

// File is one input.
type File struct {
	Name    string
	Content []byte
}

// Finding is an error, or a warning, at a line of a file.
type Finding struct {
	File string
	Line int
	// Object is a kind and a name, if the file could be read that far.
	Object  string
	Message string
	Warning bool
}

// String has the form that editors and CI systems link to.
func (f Finding) String() string {
	text, severity := f.Message, "error"
	if f.Object != "" {
		text = f.Object + ": " + text
	}
	if f.Warning {
		severity = "warning"
	}
	return fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, severity, text)
}

// Result is the verdict on all the input.
type Result struct {
	// Findings are in the order of file and line.
	Findings []Finding
	// Checked counts the objects of the operator's kinds.
	Checked int
}

// Errors counts the findings that are not warnings.
func (r Result) Errors() int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Warning }))
}

type objectKey struct{ kind, namespace, name string }

// input is every document, by what it names.
type input struct {
	namespace string
	objects   map[objectKey][]document
}

// Validate checks the objects of the operator's kinds and passes over the rest,
// except for ConfigMaps that hold an app's code. namespace is for objects that name none.
func Validate(ctx context.Context, files []File, namespace string) Result {
	var result Result
	var documents []document
	in := input{namespace: namespace, objects: map[objectKey][]document{}}
	for _, file := range files {
		found, findings := read(file)
		documents, result.Findings = append(documents, found...), append(result.Findings, findings...)
	}
	for _, d := range documents {
		key := in.keyOf(d)
		in.objects[key] = append(in.objects[key], d)
	}
	for _, d := range documents {
		if isOperatorKind(d) {
			result.Checked++
			result.Findings = append(result.Findings, in.validate(ctx, d)...)
		}
	}
	slices.SortFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	result.Findings = slices.Compact(result.Findings)
	return result
}

func (in input) keyOf(d document) objectKey {
	return objectKey{d.GetKind(), cmp.Or(d.GetNamespace(), in.namespace), d.GetName()}
}

// isOperatorKind reports whether a document is meant for this operator. It includes a misspelt
// apiVersion, which would otherwise pass unchecked, but not another project's FunctionApp.
func isOperatorKind(d document) bool {
	_, known := kinds()[d.GetKind()]
	group, _, hasGroup := strings.Cut(strings.ToLower(d.GetAPIVersion()), "/")
	return strings.HasPrefix(group, "functionapp") || known && !hasGroup
}

func (in input) validate(ctx context.Context, d document) []Finding {
	k, known := kinds()[d.GetKind()]
	if !known {
		names := strings.Join(slices.Sorted(maps.Keys(kinds())), ", ")
		return []Finding{d.findingAt("kind", fmt.Sprintf("kind is %q; use one of: %s", d.GetKind(), names))}
	}
	if want := v1alpha1.GroupVersion.String(); d.GetAPIVersion() != want {
		return []Finding{d.findingAt("apiVersion", fmt.Sprintf("apiVersion is %q; use %s", d.GetAPIVersion(), want))}
	}
	key := in.keyOf(d)
	findings := append(d.duplicateKeys(d.node), k.create(ctx, d, key.namespace)...)
	if len(findings) == 0 && d.GetKind() == "FunctionApp" {
		findings = in.review(d)
	}
	if first := in.objects[key][0]; first.node != d.node && key.name != "" {
		findings = append(findings, warning(d.findingAt("metadata.name", fmt.Sprintf(
			"%s:%d has the same name; applied together, the later replaces the earlier", first.file, first.findingAt("", "").Line))))
	}
	return findings
}

// review runs the webhook's checks on an app. It also checks code in a ConfigMap of the same input.
func (in input) review(d document) []Finding {
	var app v1alpha1.FunctionApp
	if err := d.into(&app); err != nil {
		return []Finding{d.findingAt("spec", err.Error())}
	}
	code, configMap, findings := in.codeOf(d, &app)
	if len(findings) > 0 {
		return findings
	}
	app.Namespace = in.keyOf(d).namespace
	if field, failure := route.Check(&app); failure != nil {
		findings = append(findings, d.findingAt(field, source.Explain(failure)))
	}
	review := source.ReviewApp(&app, configMap)
	for _, text := range review.Warnings {
		findings = append(findings, warning(d.findingAt("spec.code", text)))
	}
	switch failure := review.Failure; {
	case failure == nil:
	case failure.Reason == v1alpha1.ReasonReferenceNotFound && configMap == nil:
		findings = append(findings, warning(d.findingAt("spec.code.configMapRef", fmt.Sprintf(
			"the code was not checked, because ConfigMap %q of the same namespace is not in the input", app.Spec.Code.ConfigMapRef.Name))))
	case failure.File != "":
		findings = append(findings, code.findingInCode(fieldOf(app.Spec.Code, failure.File), int(failure.Line), source.Explain(failure)))
	default:
		findings = append(findings, d.findingAt(fieldAtFault[failure.Reason], source.Explain(failure)))
	}
	return findings
}

// codeOf returns the document that holds the app's code and, if that is a ConfigMap, its content.
func (in input) codeOf(d document, app *v1alpha1.FunctionApp) (document, *corev1.ConfigMap, []Finding) {
	ref := app.Spec.Code.ConfigMapRef
	if ref == nil {
		return d, nil, nil
	}
	candidates := in.objects[objectKey{"ConfigMap", in.keyOf(d).namespace, string(ref.Name)}]
	if len(candidates) == 0 {
		return d, nil, nil
	}
	// Of several, as in a tree of overlays, the one in the app's own folder is likeliest.
	near := slices.IndexFunc(candidates, func(c document) bool { return filepath.Dir(c.file) == filepath.Dir(d.file) })
	holder, configMap := candidates[max(near, 0)], &corev1.ConfigMap{}
	findings := holder.duplicateKeys(holder.node)
	if err := holder.into(configMap); err != nil {
		findings = append(findings, holder.findingAt("data", err.Error()))
	}
	return holder, configMap, findings
}

var fieldAtFault = map[string]string{
	v1alpha1.ReasonUnknownLanguage:    "spec.language",
	v1alpha1.ReasonEntrypointNotFound: "spec.entrypoint",
	v1alpha1.ReasonInvalidSource:      "spec.code",
	v1alpha1.ReasonReferenceNotFound:  "spec.code.configMapRef.items",
	v1alpha1.ReasonInvalidSettings:    "spec",
}

// fieldOf gives the path of a source file's text, in the document that holds it.
func fieldOf(code v1alpha1.Code, file string) string {
	if code.ConfigMapRef == nil {
		if code.Inline != "" {
			return "spec.code.inline"
		}
		return "spec.code.files." + file
	}
	for _, item := range code.ConfigMapRef.Items {
		if path.Clean(item.Path) == file {
			return "data." + item.Key
		}
	}
	return "data." + file
}

func (d document) into(object any) error {
	encoded, err := d.MarshalJSON()
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(encoded, object)
}

func warning(f Finding) Finding {
	f.Warning = true
	return f
}

package faults

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

// kinds are all that the operator makes in these scenarios, or has Fission make.
var kinds = map[schema.GroupVersion][]string{
	v1alpha1.GroupVersion:           {"FunctionApp", "FunctionRevision", "FunctionTenant"},
	fv1.SchemeGroupVersion:          {"Environment", "Package", "Function", "HTTPTrigger", "FissionTenant"},
	corev1.SchemeGroupVersion:       {"Namespace", "Secret", "Pod", "LimitRange"},
	appsv1.SchemeGroupVersion:       {"Deployment"},
	networkingv1.SchemeGroupVersion: {"NetworkPolicy"},
}

// incidental fields differ between two undisturbed runs.
var incidental = [][]string{
	{"metadata", "managedFields"}, {"metadata", "resourceVersion"}, {"metadata", "labels", "poked"},
	{"spec", "deployment", "literal"}, {"status", "podIP"}, {"status", "podIPs"},
}

// masks cover times, and what derives from a run's name or a UID.
var masks = []struct {
	pattern *regexp.Regexp
	mask    string
}{
	{runsPlace, "NAMESPACE"},
	{regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`), "TIME"},
	{regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), "UID"},
	{regexp.MustCompile(`(shop-[0-9a-f]{8})-[0-9a-f]{6}\b(-[0-9a-f]{8}\b)?`), "${1}-INSTANCE"},
	{regexp.MustCompile(`\b([0-9a-f]{16}){1,2}\b`), "DIGEST"},
}

// states returns the objects of each of the runs, in a form that is the same for runs that ended alike.
func states(of []*run) (map[*run]string, error) {
	objects := map[*run][]string{}
	for group, names := range kinds {
		for _, kind := range names {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(group.WithKind(kind + "List"))
			if err := kit.Client.List(ctx, &list); err != nil {
				return nil, err
			}
			for _, object := range list.Items {
				r := runNamedIn(cmp.Or(object.GetNamespace(), object.GetName()))
				if !slices.Contains(of, r) {
					continue
				}
				text, err := masked(r, &object)
				if err != nil {
					return nil, err
				}
				objects[r] = append(objects[r], text)
			}
		}
	}
	all := map[*run]string{}
	for r, texts := range objects {
		slices.Sort(texts)
		all[r] = strings.Join(texts, "---\n")
	}
	return all, nil
}

func masked(r *run, object *unstructured.Unstructured) (string, error) {
	for _, field := range incidental {
		unstructured.RemoveNestedField(object.Object, field...)
	}
	if len(object.GetLabels()) == 0 {
		object.SetLabels(nil)
	}
	encoded, err := json.MarshalIndent(object.Object, "", " ")
	text := strings.ReplaceAll(string(encoded), route.TriggerName(r.app()), "TRIGGER")
	for _, m := range masks {
		text = m.pattern.ReplaceAllString(text, m.mask)
	}
	return text, err
}

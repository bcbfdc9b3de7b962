package pack

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// App is Pack for an app that is in hand. Any files become its code, byte for byte.
func App(ctx context.Context, app *v1alpha1.FunctionApp, files source.Files) (_ Packed, notes []string, _ error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(app)
	if err != nil {
		return Packed{}, nil, err
	}
	packed := Packed{App: &unstructured.Unstructured{Object: object}}
	if files != nil {
		if err := unstructured.SetNestedMap(object, packed.hold(files, ""), "spec", "code"); err != nil {
			return Packed{}, nil, err
		}
	}
	return finish(ctx, packed, warnOfKeys(files))
}

package pack

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// App is Pack for an app in memory. files, if any, become its code unchanged.
func App(ctx context.Context, app *v1alpha1.FunctionApp, files source.Files) (_ Packed, notes []string, _ error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(app)
	if err != nil {
		return Packed{}, nil, err
	}
	packed := Packed{App: &unstructured.Unstructured{Object: object}}
	if files != nil {
		packed.storeFiles(files, "")
	}
	return finish(ctx, packed, privateKeyWarnings(files))
}

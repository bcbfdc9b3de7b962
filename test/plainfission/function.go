// Package plainfission builds the objects that a Fission user writes by hand.
// The demo and the benchmarks compare them with a FunctionApp.
package plainfission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"net/http"
	"testing/fstest"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Function is one file of code on one newdeploy pod, served at /<namespace>/<name>.
type Function struct {
	Namespace, Name string
	Image           string
	// Pool, if set, names a poolmgr Environment with one warm pod, used instead of newdeploy.
	Pool string
	// File is main.py or main.js, where the runtimes look for the handler by default.
	File, Code string
}

// Objects returns the Environment, Package, Function and HTTPTrigger.
// Applying them again after a code change updates the Function in place.
func (f Function) Objects() ([]client.Object, error) {
	archive, err := f.archive()
	if err != nil {
		return nil, fmt.Errorf("zipping %s: %w", f.File, err)
	}
	packageName := fmt.Sprintf("%s-%08x", f.Name, crc32.ChecksumIEEE(archive))
	environment := fissionv1.EnvironmentReference{Namespace: f.Namespace, Name: f.Name}
	objects := []client.Object{
		&fissionv1.Environment{TypeMeta: typeMeta("Environment"), ObjectMeta: f.objectMeta(f.Name), Spec: fissionv1.EnvironmentSpec{
			Version: 3,
			Runtime: fissionv1.Runtime{Image: f.Image},
		}},
		&fissionv1.Package{TypeMeta: typeMeta("Package"), ObjectMeta: f.objectMeta(packageName), Spec: fissionv1.PackageSpec{
			Environment: environment,
			Deployment:  fissionv1.Archive{Type: fissionv1.ArchiveTypeLiteral, Literal: archive},
		}},
		&fissionv1.Function{TypeMeta: typeMeta("Function"), ObjectMeta: f.objectMeta(f.Name), Spec: fissionv1.FunctionSpec{
			Environment: environment,
			Package:     fissionv1.FunctionPackageRef{PackageRef: fissionv1.PackageRef{Namespace: f.Namespace, Name: packageName}},
			InvokeStrategy: fissionv1.InvokeStrategy{
				StrategyType:      fissionv1.StrategyTypeExecution,
				ExecutionStrategy: fissionv1.ExecutionStrategy{ExecutorType: fissionv1.ExecutorTypeNewdeploy, MinScale: 1, MaxScale: 1},
			},
		}},
		&fissionv1.HTTPTrigger{TypeMeta: typeMeta("HTTPTrigger"), ObjectMeta: f.objectMeta(f.Name), Spec: fissionv1.HTTPTriggerSpec{
			RelativeURL:       f.Path(),
			Methods:           []string{http.MethodGet, http.MethodPost},
			FunctionReference: fissionv1.FunctionReference{Type: fissionv1.FunctionReferenceTypeFunctionName, Name: f.Name},
		}},
	}
	if f.Pool != "" {
		f.moveToPool(objects[0].(*fissionv1.Environment), objects[1].(*fissionv1.Package), objects[2].(*fissionv1.Function))
	}
	return objects, nil
}

func (f Function) moveToPool(environment *fissionv1.Environment, pkg *fissionv1.Package, function *fissionv1.Function) {
	environment.Name, pkg.Spec.Environment.Name, function.Spec.Environment.Name = f.Pool, f.Pool, f.Pool
	environment.Spec.Poolsize = 1
	function.Spec.InvokeStrategy.ExecutionStrategy = fissionv1.ExecutionStrategy{ExecutorType: fissionv1.ExecutorTypePoolmgr}
}

// Path is where the function answers on the router.
func (f Function) Path() string { return "/" + f.Namespace + "/" + f.Name }

func (f Function) archive() ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := writer.AddFS(fstest.MapFS{f.File: {Data: []byte(f.Code), Mode: 0o644}}); err != nil {
		return nil, err
	}
	err := writer.Close()
	return archive.Bytes(), err
}

func (f Function) objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.Namespace, Name: name}
}

func typeMeta(name string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: fissionv1.SchemeGroupVersion.String(), Kind: name}
}

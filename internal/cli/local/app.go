//go:build unix

package local

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/cli/pack"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

// app is one save of the folder, which has passed the checks of deploy.
type app struct {
	v1alpha1.FunctionApp
	// folder is absolute.
	folder   string
	language language.Language
	// code is what the operator would get, and files is its content.
	code  *zip.Reader
	files source.Files
	variables
}

// readApp returns its notes with an error too, since they often explain it.
func readApp(ctx context.Context, options Options) (_ *app, notes []string, err error) {
	given, err := readVariables(options.EnvFiles, options.Pack.Env)
	if err != nil {
		return nil, nil, err
	}
	// An archive has the limits of code from Git, which deploy's are within. Its address is never used.
	options.Pack.Env, options.Pack.ArchiveURL = nil, "https://files.example.com/code.zip"
	packed, notes, err := pack.Pack(ctx, options.Folder, options.Pack)
	if err != nil {
		return nil, notes, errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	a := &app{}
	if a.folder, err = filepath.Abs(options.Folder); err == nil {
		err = errors.Join(runtime.DefaultUnstructuredConverter.FromUnstructured(packed.App.Object, &a.FunctionApp), a.unzip(packed.Archive))
	}
	if err != nil {
		return nil, notes, err
	}
	a.Namespace = cmp.Or(a.Namespace, metav1.NamespaceDefault)
	a.language, _ = catalogue.For(a.Spec.Language, a.Spec.Settings) // Pack has checked it.

	review := a.review()
	for _, warning := range slices.Concat(review.Warnings, a.packedEnvFiles(options.EnvFiles)) {
		notes = append(notes, "Warning: "+warning)
	}
	for _, difference := range a.differences(given) {
		notes = append(notes, "Unlike in a cluster, "+difference)
	}
	if review.Failure != nil {
		return nil, notes, errors.New(source.Explain(review.Failure))
	}
	a.variables, err = resolveVariables(&a.FunctionApp, given)
	return a, notes, err
}

func (a *app) unzip(archive []byte) (err error) {
	if archive == nil {
		archive = source.Files{}.Zip() // A server may have no code.
	}
	if a.code, err = zip.NewReader(bytes.NewReader(archive), int64(len(archive))); err != nil {
		return err
	}
	a.files = source.Files{}
	for _, file := range a.code.File {
		if a.files[file.Name], err = fs.ReadFile(a.code, file.Name); err != nil {
			return err
		}
	}
	return nil
}

// revision returns the app as the operator would store it.
func (a *app) revision() v1alpha1.FunctionRevisionSpec {
	spec := v1alpha1.FunctionRevisionSpec{App: a.Name, Language: a.Spec.Language, Settings: a.Spec.Settings, BinaryFiles: map[string]v1alpha1.FileBytes{}}
	for name, content := range a.files {
		spec.BinaryFiles[name] = content
	}
	return spec
}

// review runs the checks of the code, which Pack leaves out for an archive.
func (a *app) review() source.Review {
	var size int
	for _, content := range a.files {
		size += len(content)
	}
	switch {
	case len(a.files) == 0:
		return source.Review{}
	case len(a.files) <= source.MaxFiles && size <= source.MaxBytes:
		deployed := a.DeepCopy()
		deployed.Spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{}}
		return source.ReviewApp(deployed, &corev1.ConfigMap{BinaryData: a.files})
	}
	review := source.Review{
		Failure:  source.CheckPaths(slices.Sorted(maps.Keys(a.files))),
		Warnings: []string{"the folder is too large for deploy; use code.git, or pack --archive"},
	}
	if review.Failure == nil && !source.SkipsCheck(&a.FunctionApp) {
		review.Failure = source.Check(a.revision())
	}
	return review
}

func (a *app) packedEnvFiles(envFiles []string) (warnings []string) {
	for _, envFile := range envFiles {
		absolute, _ := filepath.Abs(envFile) // It has been read.
		name, _ := filepath.Rel(a.folder, absolute)
		if _, isPacked := a.files[name]; isPacked {
			warnings = append(warnings, fmt.Sprintf("deploy would publish %s with the code; name it .env, or list it in .gitignore", name))
		}
	}
	return warnings
}

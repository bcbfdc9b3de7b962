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
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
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

// differences completes sentences about the app's settings that have no effect here, each with its cure if there is one.
func (a *app) differences(given map[string]string) (all []string) {
	spec := a.Spec
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	const filesCure = "have the code read that path from a variable, and point it at a folder of yours with --env"
	for _, name := range spec.Secrets {
		add(true, "Secret %s is not mounted at /secrets/%s/%[1]s; %[3]s", name, a.Namespace, filesCure)
	}
	for _, name := range spec.ConfigMaps {
		add(true, "ConfigMap %s is not mounted at /configs/%s/%[1]s; %[3]s", name, a.Namespace, filesCure)
	}
	for _, mount := range ptr.Deref(spec.Pod, v1alpha1.PodSettings{}).VolumeMounts {
		add(true, "volume %s is not mounted at %s; %s", mount.Name, mount.MountPath, filesCure)
	}
	for _, b := range source.Bindings(spec.Settings) {
		isGiven := slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(name string) bool { return strings.HasPrefix(name, b.Variable) })
		add(b.Key == "" && !b.Optional && !isGiven, "no variable comes from %s; give them with --env or --env-file", b.Object)
	}
	add(spec.Server != nil && slices.ContainsFunc(spec.Env, func(v v1alpha1.EnvVar) bool { return v.Name == "PORT" }),
		"PORT is a free port for each save, since two servers run side by side; make the server listen on $PORT")
	add(spec.Build != nil && spec.Build.Command != "", "build.command is not run; run it yourself, and see that no ignore file lists its output")
	add(spec.Runtime != nil || a.language.Variant != "", "the app's image is not used; the programs and libraries are this machine's")
	add(spec.Resources != nil, "resources limit nothing")
	add(spec.Pod != nil, "the settings in pod have no effect")
	add(len(spec.Schedules) > 0, "schedules do not fire")
	add(len(spec.Checks) > 0 || spec.Canary != nil, "a save takes all calls at once, without checks or a canary")
	routes := route.Wanted(&a.FunctionApp)
	add(slices.ContainsFunc(routes, func(r v1alpha1.RouteStatus) bool { return r.Host != "" }), "a route answers for every host")
	add(slices.ContainsFunc(routes, func(r v1alpha1.RouteStatus) bool { return r.CORS != nil }), "cors adds no headers, and the app gets the preflight requests")
	return all
}

// has reports whether a path exists.
func has(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// Package importer turns a hand-made Fission function into a FunctionApp, and
// says what it could not carry over. It is pure: it has no client.
package importer

import (
	"errors"
	"fmt"
	"path"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

// Original is a Function and what belongs with it.
type Original struct {
	Function *fv1.Function
	// Environment and Package are nil if they do not exist.
	Environment *fv1.Environment
	Package     *fv1.Package
	// Routes holds all HTTP triggers of the namespace, and EventTriggers all its timer, queue and watch triggers.
	Routes        []fv1.HTTPTrigger
	EventTriggers []client.Object
}

// Options supply what the cluster cannot tell.
type Options struct {
	// Language is that of an image which is not one of Fission's.
	Language string
	// ArchiveURL is where the user keeps a copy of the Package's archive.
	ArchiveURL string
}

// Imported is a function as an app.
type Imported struct {
	// App has no code if there are Files.
	App   *v1alpha1.FunctionApp
	Files source.Files
	// Notes each name something that is not carried over, or that will differ.
	Notes []string
}

// conversion is the state of one import.
type conversion struct {
	Original
	Options
	Imported
	spec *v1alpha1.FunctionAppSpec
	lang language.Language
}

func (c *conversion) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// Import converts a function to an app. It fails if the app would not work, since
// applying it would still take over the function's routes.
func Import(original Original, options Options) (Imported, error) {
	c := &conversion{Original: original, Options: options}
	c.App = &v1alpha1.FunctionApp{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "FunctionApp"},
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Function.Namespace, Name: c.Function.Name},
	}
	c.spec = &c.App.Spec
	for _, step := range []func() error{c.checkKind, c.convertLanguage, c.convertCode} {
		if err := step(); err != nil {
			return Imported{}, err
		}
	}
	c.convertScaling()
	c.convertCallSettings()
	c.convertPod()
	c.convertRoutes()
	c.convertEventTriggers()
	return c.Imported, nil
}

// MadeByOperator reports whether a Function is, or was, an app's.
func MadeByOperator(function *fv1.Function) bool { return function.Labels[v1alpha1.AppLabel] != "" }

func (c *conversion) checkKind() error {
	spec := &c.Function.Spec
	switch {
	case MadeByOperator(c.Function):
		return fmt.Errorf("the operator made it, for FunctionApp %s; use that app's manifest", c.Function.Labels[v1alpha1.AppLabel])
	case spec.InvokeStrategy.ExecutionStrategy.ExecutorType == fv1.ExecutorTypeContainer:
		return errors.New("it uses the container executor, and an app is source code; leave it on plain Fission")
	case spec.Streaming != nil && spec.Streaming.Protocol == fv1.StreamingWebSocket:
		return errWebSocket
	case c.Environment == nil:
		return fmt.Errorf("its Environment %s does not exist", spec.Environment.Name)
	case c.Package == nil:
		return fmt.Errorf("its Package %s does not exist", spec.Package.PackageRef.Name)
	}
	return nil
}

var errWebSocket = errors.New("it is a WebSocket handler, which apps do not support; leave it on plain Fission")

func (c *conversion) convertLanguage() error {
	image := c.Environment.Spec.Runtime.Image
	lang, known := languageOf(image)
	switch {
	case known && image != lang.Image:
		c.note("it runs on %s, and will run on the operator's image for %s; to keep its own, set runtime.image", image, lang.Name)
	case known:
	case c.Language == "":
		return fmt.Errorf("the image %s is unknown; if it behaves as one of Fission's does, say which with --language (%s)",
			image, strings.Join(catalogue.Names(), ", "))
	default:
		if lang, known = catalogue.Find(c.Language); !known {
			return fmt.Errorf("--language %s is not one of %s", c.Language, strings.Join(catalogue.Names(), ", "))
		}
		c.spec.Runtime = &v1alpha1.Runtime{Image: v1alpha1.Image(image), BuilderImage: v1alpha1.Image(c.Environment.Spec.Builder.Image)}
		c.note("it keeps the image %s, which the operator's --allow-image must cover", image)
	}
	c.lang, c.spec.Language = lang, lang.FullName()
	return nil
}

// languageOf knows Fission's images by their last name, such as node-env-22, under any registry and tag.
func languageOf(image string) (language.Language, bool) {
	name, _, _ := strings.Cut(strings.ReplaceAll(path.Base(image), "@", ":"), ":")
	name, _, isRuntime := strings.Cut(name, "-env")
	lang, known := catalogue.Find(name)
	return lang, isRuntime && known && lang.Variant == "" // The handlers of python-fastapi-env are of another kind.
}

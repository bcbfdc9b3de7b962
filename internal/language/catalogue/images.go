package catalogue

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
)

// Images is the administrator's choice of images. Its zero value chooses the stock ones.
type Images struct {
	// Runtime and Builder are keyed by a language's FullName. An entry in Runtime
	// is what makes a variant exist, and an empty one in Builder turns builds off.
	Runtime, Builder map[string]string
	// Allowed lists what spec.runtime may name: repositories, or the folders that hold them.
	Allowed []string
}

// Choice is the images of one revision.
type Choice struct {
	// Builder is empty if there is none.
	Runtime, Builder string
}

// BindFlags makes a flag of each field.
func (i *Images) BindFlags(flags *flag.FlagSet) {
	flags.Func("runtime-image",
		"LANGUAGE=IMAGE: an image in place of a language's stock runtime. A name such as python-ml adds a variant. Repeatable.",
		func(value string) error { return assign(&i.Runtime, value) })
	flags.Func("builder-image",
		"LANGUAGE=IMAGE: the builder of a language or variant. An empty IMAGE turns its builds off. Repeatable.",
		func(value string) error { return assign(&i.Builder, value) })
	flags.Func("allow-image",
		"A repository, or a registry or folder of them, whose images apps may name in spec.runtime; * allows all. Repeatable.",
		func(value string) error {
			i.Allowed = append(i.Allowed, value)
			return nil
		})
}

func assign(images *map[string]string, value string) error {
	name, image, found := strings.Cut(value, "=")
	lang, known := Find(name)
	if !known || !found {
		return fmt.Errorf("want LANGUAGE=IMAGE, where LANGUAGE is one of %s, or a variant such as python-ml", strings.Join(Names(), ", "))
	}
	if *images == nil {
		*images = map[string]string{}
	}
	(*images)[lang.FullName()] = image
	return nil
}

// Validate finds what no single flag shows.
func (i Images) Validate() error {
	var errs []error
	for name, image := range i.Runtime {
		if image == "" {
			errs = append(errs, fmt.Errorf("--runtime-image=%s= names no image", name))
		}
	}
	for name := range i.Builder {
		if !slices.Contains(i.languages(), name) {
			errs = append(errs, fmt.Errorf("the variant %s has a --builder-image, but no --runtime-image", name))
		}
	}
	return errors.Join(errs...)
}

// Choose returns the images for a language, given by any of its names, and an app's own choice, which may be nil.
func (i Images) Choose(name string, own *v1alpha1.Runtime) (Choice, *v1alpha1.Failure) {
	lang, known := Find(name)
	wanted := ptr.Deref(own, v1alpha1.Runtime{})
	if name == "" && wanted.Image == "" {
		return Choice{}, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings, "a server needs an image to run in; set runtime.image, or a language for its stock image")
	} else if !known && name != "" || lang.Variant != "" && i.Runtime[lang.FullName()] == "" {
		return Choice{}, v1alpha1.Failuref(v1alpha1.ReasonUnknownLanguage,
			"language %q is not known; use one of: %s", name, strings.Join(i.languages(), ", "))
	}
	if failure := cmp.Or(i.permit("image", string(wanted.Image)), i.permit("builderImage", string(wanted.BuilderImage))); failure != nil {
		return Choice{}, failure
	}
	return Choice{
		Runtime: cmp.Or(string(wanted.Image), i.Runtime[lang.FullName()], lang.Image),
		Builder: cmp.Or(string(wanted.BuilderImage), i.builder(lang)),
	}, nil
}

// builder returns a language's builder image. A variant has none by default, since what
// the stock builder compiles may not run on another base image.
func (i Images) builder(lang language.Language) string {
	if image, set := i.Builder[lang.FullName()]; set || lang.Variant != "" {
		return image
	}
	return lang.BuilderImage
}

func (i Images) permit(field, image string) *v1alpha1.Failure {
	if image == "" || slices.ContainsFunc(i.Allowed, func(allowed string) bool { return covers(allowed, image) }) {
		return nil
	}
	allowed := "none is"
	if len(i.Allowed) > 0 {
		allowed = "those under " + strings.Join(i.Allowed, ", ") + " are"
	}
	return v1alpha1.Failuref(v1alpha1.ReasonImageNotAllowed,
		"runtime.%s %s is not allowed (%s); remove it, or ask the administrator to add it to the operator's --allow-image", field, image, allowed)
}

// covers matches whole segments, so that example.com/team does not allow example.com/team-b.
func covers(allowed, image string) bool {
	repository, _, _ := strings.Cut(image, "@")
	if tag := strings.LastIndex(repository, ":"); tag > strings.LastIndex(repository, "/") {
		repository = repository[:tag]
	}
	return allowed == "*" || allowed == image || strings.HasPrefix(repository+"/", strings.TrimSuffix(allowed, "/")+"/")
}

// languages returns the names of the languages and their variants, sorted.
func (i Images) languages() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(Names(), maps.Keys(i.Runtime)))))
}

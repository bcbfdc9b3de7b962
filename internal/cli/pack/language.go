package pack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

// setLanguage returns the language of a spec, and fills it in. A server with its own image needs none.
func setLanguage(spec map[string]any, files source.Files) (lang language.Language, err error) {
	named, _ := spec["language"].(string)
	isServer := spec["server"] != nil
	if image, _, _ := unstructured.NestedString(spec, "runtime", "image"); named == "" && isServer && image != "" {
		return lang.AsServer(), nil
	}
	if lang, err = chooseLanguage(named, files); err != nil {
		return lang, err
	}
	if spec["language"] = cmp.Or(named, lang.Name); isServer {
		return lang.AsServer(), nil
	}
	return lang, nil
}

// chooseLanguage takes the one that is named or, if none is, the only one that the files point to.
func chooseLanguage(named string, files source.Files) (language.Language, error) {
	all := strings.Join(catalogue.Names(), ", ")
	if lang, known := catalogue.Find(named); known {
		return lang, nil
	} else if named != "" {
		return lang, fmt.Errorf("language %q is not known; use one of: %s", named, all)
	}

	var candidates []language.Language
	for _, name := range catalogue.Names() {
		if lang, _ := catalogue.Find(name); hasFile(files, lang, isSource) {
			candidates = append(candidates, lang)
		}
	}
	for _, sign := range []func(language.Language, string) bool{isTopSource, isMainSource, isManifest} {
		narrowed := slices.DeleteFunc(slices.Clone(candidates), func(lang language.Language) bool { return !hasFile(files, lang, sign) })
		if len(narrowed) > 0 {
			candidates = narrowed
		}
	}
	switch len(candidates) {
	case 0:
		return language.Language{}, fmt.Errorf("the folder has no source file in any of: %s; for another language, set server and runtime.image in %s", all, SettingsFile)
	case 1:
		return candidates[0], nil
	}
	names := make([]string, len(candidates))
	for i, lang := range candidates {
		names[i] = lang.Name
	}
	return language.Language{}, fmt.Errorf("the folder could be %s; choose with --language", strings.Join(names, " or "))
}

func hasFile(files source.Files, lang language.Language, matches func(language.Language, string) bool) bool {
	for name := range files {
		if matches(lang, name) {
			return true
		}
	}
	return false
}

func isSource(lang language.Language, name string) bool { return lang.IsSource(name) }

func isTopSource(lang language.Language, name string) bool {
	return isSource(lang, name) && path.Dir(name) == "."
}

func isMainSource(lang language.Language, name string) bool {
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	return isSource(lang, name) && (stem == "main" || stem == "index")
}

func isManifest(lang language.Language, name string) bool {
	return lang.Build.IsManifest(name)
}

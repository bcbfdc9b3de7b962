// Package catalogue lists the languages that the operator supports.
package catalogue

import (
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/golang"
	"functionapp.dev/operator/internal/language/nodejs"
	"functionapp.dev/operator/internal/language/perl"
	"functionapp.dev/operator/internal/language/php"
	"functionapp.dev/operator/internal/language/python"
	"functionapp.dev/operator/internal/language/ruby"
)

var languages = []language.Language{
	golang.Language(),
	nodejs.Language(),
	perl.Language(),
	php.Language(),
	python.Language(),
	ruby.Language(),
}

// Find looks a language up by its name or an alias, in any letter case. What
// follows a hyphen is a variant, of which only Images knows whether it exists.
func Find(name string) (language.Language, bool) {
	name, variant, varied := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "-")
	if varied && variant == "" {
		return language.Language{}, false
	}
	for _, l := range languages {
		if l.Name == name || slices.Contains(l.Aliases, name) {
			if l.Variant = variant; name == "typescript" || name == "ts" {
				l.InlineFile = "main.ts"
			}
			return l, true
		}
	}
	return language.Language{}, false
}

// For is Find for an app with these settings. A server may have no language.
func For(name string, settings v1alpha1.Settings) (language.Language, bool) {
	found, known := Find(name)
	switch {
	case settings.Server == nil:
		return found, known
	case name == "":
		return language.Language{InlineFile: "main"}.AsServer(), true
	}
	return found.AsServer(), known
}

// Names returns the canonical names, sorted.
func Names() []string {
	names := make([]string, len(languages))
	for i, l := range languages {
		names[i] = l.Name
	}
	slices.Sort(names)
	return names
}

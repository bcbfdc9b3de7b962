// Package perl checks and runs Perl functions.
package perl

import (
	"maps"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/perl/worker"
)

var extensions = []string{".pl", ".pm"}

// Language describes Perl.
func Language() language.Language {
	return language.Language{
		Name:       "perl",
		Aliases:    []string{"perl5", "pl"},
		Image:      "ghcr.io/fission/perl-env:1.32.0",
		InlineFile: "main.pl",
		Extensions: append([]string{".psgi"}, extensions...),
		IsApp:      isApp,
		Check:      check,
		Worker:     worker.Runtime,
	}
}

func hasPSGIFile(files map[string][]byte) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return path.Ext(name) == ".psgi" && (path.Dir(name) == "." || path.Dir(name) == "bin")
	})
}

func isApp(files map[string][]byte, entrypoint string) bool {
	_, hasMain := files["main.pl"]
	return path.Ext(entrypoint) == ".psgi" || entrypoint == "" && !hasMain && hasPSGIFile(files)
}

// check looks only for the entrypoint's file, since Perl cannot be parsed without running it.
func check(files map[string][]byte, entrypoint string) language.Findings {
	top := language.TopFiles(files, extensions...)
	var wanted []string
	switch extension := path.Ext(entrypoint); {
	case entrypoint == "" && hasPSGIFile(files):
		return language.Findings{}
	case slices.Contains(extensions, extension) || extension == ".psgi":
		wanted = []string{entrypoint}
	case extension != "":
		stem := strings.TrimSuffix(entrypoint, extension)
		wanted = []string{stem + ".pl", stem + ".pm"}
	case len(top) == 1 || len(language.TopFiles(files, ".pl")) == 1:
		return language.Findings{}
	default:
		wanted = []string{"main.pl", "main.pm"}
	}
	return language.RequireFile(files, wanted, "set entrypoint to a file, or to file.sub", top)
}

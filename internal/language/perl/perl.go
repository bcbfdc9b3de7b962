// Package perl runs Perl functions on Fission's stock runtime.
package perl

import (
	"embed"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

//go:embed guard/*.pl
var sources embed.FS

//go:embed boot.pl
var boot string

var extensions = []string{".pl", ".pm"}

// Language describes Perl.
func Language() language.Language {
	return language.Language{
		Name:            "perl",
		Aliases:         []string{"perl5", "pl"},
		Image:           "ghcr.io/fission/perl-env:1.32.0",
		InlineFile:      "main.pl",
		Extensions:      extensions,
		Check:           check,
		Guard:           func(c guard.Config) map[string][]byte { return guard.Files(sources, c) },
		GuardEntrypoint: "_functionapp_guard",
		Container:       language.Supervised("perl", "-e", boot, "--"),
		PreloadedGuard:  sources,
	}
}

// check looks only for the entrypoint's file, since Perl cannot be parsed without running it.
func check(files map[string][]byte, entrypoint string) language.Findings {
	top := language.TopFiles(files, extensions...)
	var wanted []string
	switch extension := path.Ext(entrypoint); {
	case slices.Contains(extensions, extension):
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

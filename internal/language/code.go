package language

import (
	"archive/zip"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// MaxFileBytes bounds what is read of one file of Code.
const MaxFileBytes = 8 << 20

// Code is an app's own files, without its dependencies. They are read only when needed, since an archive may be large.
type Code map[string]*zip.File

// Read returns a file's content, or nothing if there is no such file.
func (c Code) Read(name string) ([]byte, error) {
	if c[name] == nil {
		return nil, nil
	}
	file, err := c[name].Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, MaxFileBytes))
}

// Derive returns the files that are added to a package of this code.
func (l Language) Derive(packaged *zip.Reader) (map[string][]byte, error) {
	code, derived := Code{}, map[string][]byte{}
	for _, file := range packaged.File {
		if !file.Mode().IsDir() && !isDependency(file.Name) {
			code[file.Name] = file
		}
	}
	for proper, written := range l.MiscasedSources(slices.Sorted(maps.Keys(code))) {
		var err error
		if derived[proper], err = code.Read(written); err != nil {
			return nil, err
		}
		code[proper] = code[written]
	}
	if l.Compile == nil {
		return derived, nil
	}
	compiled, err := l.Compile(code)
	maps.Copy(derived, compiled)
	return derived, err
}

func isDependency(name string) bool {
	return strings.HasPrefix(name, ReservedPrefix) || strings.HasPrefix(name, "vendor/") || strings.Contains("/"+name, "/node_modules/")
}

// MiscasedSources finds files such as main.PY, which no interpreter would load, and maps the name that each needs to the one that it has.
func (l Language) MiscasedSources(sorted []string) map[string]string {
	miscased := map[string]string{}
	for _, name := range sorted {
		extension := path.Ext(name)
		proper := strings.TrimSuffix(name, extension) + strings.ToLower(extension)
		// Perl's installers have these names on purpose.
		installer := path.Base(name) == "Makefile.PL" || path.Base(name) == "Build.PL"
		if _, exists := slices.BinarySearch(sorted, proper); !exists && !installer && l.IsSource(name) {
			miscased[proper] = name
		}
	}
	return miscased
}

// IsSource goes by a file's extension, in any letter case.
func (l Language) IsSource(name string) bool {
	return slices.Contains(l.Extensions, strings.ToLower(path.Ext(name)))
}

// Inspect runs the static check on files as the worker will see them.
func (l Language) Inspect(files map[string][]byte, entrypoint string) Findings {
	seen, miscased := l.withProperNames(files)
	findings := l.Check(seen, entrypoint)
	if failure := findings.Failure; failure != nil && miscased[failure.File] != "" {
		failure.File = miscased[failure.File]
	}
	return findings
}

// LooksLikeApp is IsApp for files as the user wrote them.
func (l Language) LooksLikeApp(files map[string][]byte, entrypoint string) bool {
	seen, _ := l.withProperNames(files)
	return l.IsApp != nil && l.IsApp(seen, strings.TrimSpace(entrypoint))
}

func (l Language) withProperNames(files map[string][]byte) (seen map[string][]byte, miscased map[string]string) {
	seen, miscased = maps.Clone(files), l.MiscasedSources(slices.Sorted(maps.Keys(files)))
	for proper, written := range miscased {
		seen[proper] = files[written]
	}
	return seen, miscased
}

package golang

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
)

// Check parses the .go files. Those of the top folder that every build includes must be valid, and in package main.
func Check(files map[string][]byte, entrypoint string) language.Findings {
	units := map[string]language.Unit{}
	var built, declared []string
	complete := true
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(file) != ".go" {
			continue
		}
		tree, fault := parse(file, files[file])
		if path.Dir(file) == "." && !strings.HasSuffix(file, "_test.go") {
			if isAlwaysBuilt(file, files[file]) {
				built = append(built, file)
				fault = cmp.Or(fault, notMain(file, tree))
			}
			if complete = complete && fault == nil; complete {
				declared = append(declared, exported(tree)...)
			}
		}
		units[file] = language.Unit{Fault: fault}
	}
	var missing *v1alpha1.Failure
	if complete {
		missing = findEntrypoint(entrypoint, declared)
	}
	return language.Judge(units, built, missing)
}

func notMain(file string, tree *ast.File) *v1alpha1.Failure {
	if tree == nil || tree.Name.Name == "main" {
		return nil
	}
	return language.NoEntrypoint(file, "the top folder is built as a program, so write package main in place of package %.80s", tree.Name.Name)
}

// findEntrypoint checks the entrypoint by name only. The worker knows the types, and decides which names are handlers.
func findEntrypoint(entrypoint string, declared []string) *v1alpha1.Failure {
	switch name := strings.TrimPrefix(strings.TrimSpace(entrypoint), "main."); {
	case name == "" && len(declared) == 0:
		return language.NoEntrypoint("",
			"no .go file of the top folder exports a handler; write func Handler(w http.ResponseWriter, r *http.Request), "+
				"or set server: {} to run the program's own main")
	case name != "" && !slices.Contains(declared, name):
		return language.NoEntrypoint("", "there is no exported function or variable named %s; the top folder has %s",
			name, language.List(declared, "none"))
	}
	return nil
}

func parse(file string, content []byte) (*ast.File, *v1alpha1.Failure) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, file, content, parser.SkipObjectResolution)
	list, invalid := errors.AsType[scanner.ErrorList](err)
	if !invalid {
		return tree, nil
	}
	// The offset, unlike the line, ignores //line directives.
	first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	line := 1 + bytes.Count(content[:min(first.Pos.Offset, len(content))], []byte("\n"))
	return nil, language.SyntaxError(file, line, first.Msg, language.Line(content, line), first.Pos.Column)
}

func isAlwaysBuilt(file string, content []byte) bool {
	for _, arch := range []string{"amd64", "arm64"} {
		target := build.Context{
			GOOS: "linux", GOARCH: arch, Compiler: "gc", CgoEnabled: true, ReleaseTags: build.Default.ReleaseTags,
			OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil },
		}
		// A file whose constraints cannot be read fails the build too.
		if matches, err := target.MatchFile(".", file); !matches && err == nil {
			return false
		}
	}
	return true
}

// exported lists the symbols that the worker can choose from.
func exported(tree *ast.File) []string {
	var names []string
	add := func(name *ast.Ident) {
		if name.IsExported() {
			names = append(names, name.Name)
		}
	}
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				add(d.Name)
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR {
					for _, name := range value.Names {
						add(name)
					}
				}
			}
		}
	}
	return names
}

//go:build go1.22

// Command generate gives a function's package main its entry point. It runs in the builder, in the folder of the code.
//
//	generate IMPORT-PATH-OF-SERVE FILE...
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
)

const entryPoint = `package main

import functionappServe %q

func main() {
	functionappServe.Main(map[string]interface{}{
%s	})
}
`

func main() {
	var symbols strings.Builder
	for _, name := range os.Args[2:] {
		check(addSymbols(&symbols, name))
	}
	check(os.WriteFile("main_functionapp.go", fmt.Appendf(nil, entryPoint, os.Args[1], symbols.String()), 0o600))
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// addSymbols lists what a file exports. Which of those are handlers is decided at run time, when their types are known.
func addSymbols(symbols *strings.Builder, name string) error {
	source, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	if file.Name.Name != "main" {
		return fmt.Errorf("%s:%d: write package main in place of package %s", name, positions.Position(file.Package).Line, file.Name)
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.GenDecl:
			addVariables(symbols, d)
		case *ast.FuncDecl:
			if d.Recv == nil && d.Name.IsExported() && d.Type.TypeParams == nil {
				fmt.Fprintf(symbols, "\t\t%q: %[1]s,\n", d.Name.Name)
			} else if d.Recv == nil && d.Name.Name == "main" {
				// A main of the user's never runs, as on plain Fission. It is still compiled, since it may be all that uses an import.
				start := positions.PositionFor(d.Name.Pos(), false).Offset
				err = os.WriteFile(name, fmt.Appendf(nil, "%s_%s", source[:start], source[start+len("main"):]), 0o600)
			}
		}
	}
	return err
}

func addVariables(symbols *strings.Builder, declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		if value, ok := spec.(*ast.ValueSpec); ok && declaration.Tok == token.VAR {
			for _, name := range value.Names {
				if name.IsExported() {
					fmt.Fprintf(symbols, "\t\t%q: &%[1]s,\n", name.Name)
				}
			}
		}
	}
}

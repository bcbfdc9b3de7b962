package nodejs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/nodejs/syntax"
)

const (
	tsconfigFile = "tsconfig.json"
	// compiledFile tells the worker which scripts were compiled, and from what.
	compiledFile = language.ReservedPrefix + "_compiled.json"
)

// compiledExtensions maps TypeScript's extensions to those that tsc gives their output.
var compiledExtensions = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}

func isTypeScript(file string) bool {
	return compiledExtensions[path.Ext(file)] != "" && path.Ext(strings.TrimSuffix(file, path.Ext(file))) != ".d"
}

func outputOf(file string) string {
	return strings.TrimSuffix(file, path.Ext(file)) + compiledExtensions[path.Ext(file)]
}

// compiledScript is an entry of compiledFile.
type compiledScript struct {
	Source string `json:"source"`
	Line   int32  `json:"line,omitempty"`
	Error  string `json:"error,omitempty"`
}

// compile puts a script beside each TypeScript file that has none. A file with an error fails only if it is loaded, as JavaScript does.
func compile(code language.Code) (map[string][]byte, error) {
	sources := slices.DeleteFunc(slices.Sorted(maps.Keys(code)), func(name string) bool { return !isTypeScript(name) || code[outputOf(name)] != nil })
	if len(sources) == 0 {
		return nil, nil
	}
	scripts, err := compileAll(code, sources)
	if err != nil {
		return nil, err
	}
	files, index := map[string][]byte{}, map[string]compiledScript{}
	for _, name := range sources {
		output, entry := outputOf(name), compiledScript{Source: name}
		if e := scripts[name].Error; e != nil {
			failure := language.SyntaxError(name, e.Line, e.Message, e.Text, e.Offset)
			entry.Line, entry.Error = failure.Line, failure.Message
			message, _ := json.Marshal(output + " was not compiled: " + failure.Describe()) // A string always marshals.
			files[output] = fmt.Appendf(nil, "throw new SyntaxError(%s);\n", message)
		} else {
			files[output] = resolveImports(code, name, scripts[name].Output)
		}
		index[output] = entry
	}
	files[compiledFile], err = json.Marshal(index)
	return files, err
}

// compileAll gives all files one format, since a default import of CommonJS into a module would get the wrong value.
// That is CommonJS, unless package.json asks for modules, or a file needs them, as one with a top-level await does.
func compileAll(code language.Code, sources []string) (map[string]syntax.Script, error) {
	files, size := map[string][]byte{}, 0
	for _, name := range append([]string{tsconfigFile, manifestFile}, sources...) {
		content, err := code.Read(name)
		if err != nil {
			return nil, err
		}
		if files[name], size = bytes.TrimPrefix(content, []byte(language.BOM)), size+len(content); size >= language.MaxFileBytes {
			return refuseAll(sources, fmt.Sprintf("the operator compiles up to %d MiB of TypeScript; run tsc in build.command", language.MaxFileBytes>>20)), nil
		}
	}
	var manifest struct{ Type string }
	_ = json.Unmarshal(files[manifestFile], &manifest) // The worker reports an invalid one.
	options := syntax.Options{TSConfig: string(files[tsconfigFile]), Modules: manifest.Type == "module"}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !isTypeScript(name) })
	scripts, err := syntax.Compile(files, options)
	for _, script := range scripts {
		if !options.Modules && script.Error != nil && strings.Contains(script.Error.Message, `"cjs" output format`) {
			options.Modules = true
			return syntax.Compile(files, options)
		}
	}
	return scripts, err
}

func refuseAll(sources []string, message string) map[string]syntax.Script {
	scripts := map[string]syntax.Script{}
	for _, name := range sources {
		scripts[name] = syntax.Script{Error: &syntax.Error{Message: message}}
	}
	return scripts
}

// relativeImport matches code as esbuild prints it.
var relativeImport = regexp.MustCompile(`(\bfrom |\bimport |\bimport\(|\brequire\()"(\.\.?(?:/[^"\\]*)?)"`)

// resolveImports spells out the imports that Node.js would not find: those with no extension, or with TypeScript's.
func resolveImports(code language.Code, file string, output []byte) []byte {
	return relativeImport.ReplaceAllFunc(output, func(statement []byte) []byte {
		match := relativeImport.FindSubmatch(statement)
		for _, ending := range typeScriptEndings {
			specifier := string(match[2]) + ending
			if target := path.Join(path.Dir(file), specifier); code[target] != nil && isScript(target) {
				if isTypeScript(target) {
					specifier = outputOf(specifier)
				}
				return fmt.Appendf(nil, `%s"%s"`, match[1], specifier)
			}
		}
		return statement
	})
}

// typeScriptEndings are what TypeScript tries after an import's path.
var typeScriptEndings = []string{"", ".ts", ".tsx", ".js", "/index.ts", "/index.tsx", "/index.js"}

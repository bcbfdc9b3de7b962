// Package syntax reads JavaScript and TypeScript with esbuild, in a process of its own.
package syntax

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Script is what can be known of a file without running it.
type Script struct {
	Error *Error
	// Imports and Requires are the specifiers that loading the file always loads.
	Imports, Requires []string
	// Exports are the names that it exports.
	Exports []string
	// Open says that it may offer more than Exports.
	Open bool
	// Output is the JavaScript that Compile has made.
	Output []byte
}

// Error is a reason why Node.js would not compile the file.
type Error struct {
	Message string
	Line    int
	// Text is the line, and Offset the place in it.
	Text   string
	Offset int
}

// parse accepts a file that is valid as either CommonJS or an ES module.
func parse(name string, content []byte, tsconfig string) Script {
	result := build(name, string(content), tsconfig)
	if len(result.Errors) == 0 {
		return describe(result)
	}
	first := result.Errors[0]
	if first.Location == nil || inTSConfig(first) {
		return Script{Open: true} // The fault is not this file's.
	}
	if mayAssignToCall(first) {
		return Script{Open: true}
	}
	// esbuild always takes await for a keyword. In CommonJS it may be a name.
	if path.Ext(name) != ".mjs" && concernsAwait(first) && len(build(name, asFunction(string(content)), tsconfig).Errors) == 0 {
		return Script{Open: true}
	}
	return Script{Error: errorOf(first)}
}

func errorOf(message api.Message) *Error {
	at := message.Location
	return &Error{Message: message.Text, Line: at.Line, Text: at.LineText, Offset: at.Column}
}

func build(name, content, tsconfig string) api.BuildResult {
	return api.Build(api.BuildOptions{
		Stdin:       &api.StdinOptions{Contents: content, Sourcefile: "script" + path.Ext(name), Loader: loaderOf(name)},
		TsconfigRaw: tsconfig,
		Metafile:    true,
		LogLevel:    api.LogLevelSilent,
		// With no comment or string left that spans lines, only a top-level statement starts in column one.
		LegalComments: api.LegalCommentsNone,
		Supported:     map[string]bool{"template-literal": false},
		Charset:       api.CharsetUTF8,
	})
}

// mayAssignToCall spots "f() = 1", which Node.js compiles, and which throws only if it is reached.
func mayAssignToCall(message api.Message) bool {
	at := message.Location
	target, _, assigns := strings.Cut(at.LineText[min(at.Column, len(at.LineText)):], "=")
	return message.Text == "Invalid assignment target" && (!assigns || strings.Contains(target, "("))
}

func concernsAwait(message api.Message) bool {
	return strings.Contains(message.Location.LineText, "await") ||
		slices.ContainsFunc(message.Notes, func(note api.Note) bool { return strings.Contains(note.Text, "await") })
}

func asFunction(content string) string {
	content = strings.TrimPrefix(content, "\ufeff")
	if strings.HasPrefix(content, "#!") {
		content = "//" + content
	}
	return "(function(){" + content + "\n})"
}

// metafile is the part of esbuild's report that is used here.
type metafile struct {
	Outputs map[string]struct {
		Imports []struct{ Path, Kind string }
		Exports []string
	}
}

func describe(result api.BuildResult) Script {
	var meta metafile
	if json.Unmarshal([]byte(result.Metafile), &meta) != nil || len(result.OutputFiles) != 1 {
		return Script{Open: true}
	}
	var script Script
	for _, output := range meta.Outputs {
		script.Exports = output.Exports
		for _, imported := range output.Imports {
			if imported.Kind == "import-statement" {
				script.Imports = append(script.Imports, imported.Path)
			}
		}
	}
	printed := result.OutputFiles[0].Contents
	script.readTopLevel(printed)
	if len(script.Exports) == 0 && !script.Open {
		script.readCommonJSExports(printed)
	}
	// The guard also looks for a name on the default export.
	script.Open = script.Open || slices.Contains(script.Exports, "default") || slices.Contains(script.Exports, "module.exports")
	return script
}

// These match code as esbuild prints it, which is the same however it was written.
var (
	plainRequire = regexp.MustCompile(`^(?:(?:const|let|var) (?:[\w$]+|\{[\w$, :]*\}) = |\} = |module\.exports = )?require\("([^"\\]+)"\)[;.(]`)
	namedExport  = regexp.MustCompile(`^(?:module\.)?exports\.([\w$]+) = `)
	objectExport = regexp.MustCompile(`^module\.exports = \{([\w$,\s]*)\};`)
)

func (s *Script) readTopLevel(printed []byte) {
	for line := range bytes.Lines(printed) {
		if bytes.HasPrefix(line, []byte("export *")) {
			s.Open = true
		}
		if !bytes.Contains(line, []byte("require(")) {
			continue // Far quicker than the expression.
		}
		if match := plainRequire.FindSubmatch(line[:min(len(line), 1000)]); match != nil {
			s.Requires = append(s.Requires, string(match[1]))
		}
	}
}

// readCommonJSExports knows the two usual forms. Any other way to reach the exports leaves the script Open.
func (s *Script) readCommonJSExports(printed []byte) {
	for len(printed) > 0 && !s.Open {
		printed = s.readExport(printed)
		var line []byte
		line, printed, _ = bytes.Cut(printed, []byte("\n"))
		s.Open = slices.ContainsFunc([]string{"module", "exports", "this", "arguments", "eval"}, func(word string) bool {
			return bytes.Contains(line, []byte(word))
		})
	}
}

// readExport returns what follows an export at the start of some code, or all of it.
func (s *Script) readExport(code []byte) []byte {
	// Before it looks, an expression takes time in proportion to all that is left.
	if !bytes.HasPrefix(code, []byte("module.")) && !bytes.HasPrefix(code, []byte("exports.")) {
		return code
	}
	if match := namedExport.FindSubmatch(code); match != nil {
		s.Exports = append(s.Exports, string(match[1]))
		return code[len(match[0]):]
	}
	if match := objectExport.FindSubmatch(code); match != nil {
		s.Exports = append(s.Exports, strings.Fields(strings.ReplaceAll(string(match[1]), ",", " "))...)
		return code[len(match[0]):]
	}
	return code
}

package nodejs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/nodejs/syntax"
)

const manifestFile = "package.json"

var (
	extensions     = []string{".js", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
	defaultExports = []string{"default", "handler", "main", "app", "application", "server"}
	appFiles       = []string{"server", "app", "src/index", "src/main", "src/server", "src/app"}

	// wholeApp matches a script that makes or starts an app, and function one that exports a function all the same.
	wholeApp = regexp.MustCompile(`\.listen\(|\bexpress\(\)|["']express["']\)\(\)|(?i:\bfastify)["']?\)?\(|\bnew Koa\b|\bcreateServer\(|(exports =|export default) (app|server)\b`)
	function = regexp.MustCompile(`exports\.(handler|main) =|export (const|(async )?function) (handler|main)\b`)
)

// code is an app's files.
type code map[string][]byte

// place is somewhere that the guard looks for the function. An empty export stands for defaultExports.
type place struct{ file, export string }

func check(files map[string][]byte, entrypoint string) language.Findings {
	c := code(files)
	places, failure := c.locate(entrypoint)

	sources := maps.Clone(files)
	maps.DeleteFunc(sources, func(name string, _ []byte) bool { return !isScript(name) })
	scripts, err := syntax.Parse(sources, string(bytes.TrimPrefix(files[tsconfigFile], []byte(language.BOM))))
	if err != nil {
		return language.Findings{Failure: failure, Unfinished: err}
	}
	units := make(map[string]language.Unit, len(scripts))
	for file, script := range scripts {
		units[file] = c.unit(file, script)
	}

	var loaded []string
	for _, p := range places {
		loaded = append(loaded, p.file)
		if failure = p.findExport(scripts[p.file], c[p.file]); failure == nil {
			break
		}
	}
	if starter := c.startScript(); entrypoint == "" && starter != "" && failure != nil && len(places) > 0 && starter != places[0].file {
		failure = nil // That script may start a server.
	}
	return language.Judge(units, loaded, failure)
}

func isApp(files map[string][]byte, entrypoint string) bool {
	places, _ := code(files).locate(entrypoint)
	return slices.ContainsFunc(places, func(p place) bool { return wholeApp.Match(files[p.file]) && !function.Match(files[p.file]) })
}

// mayListen matches a script that could start a server, which takes a module of some kind.
var mayListen = regexp.MustCompile(`\b(require|import|getBuiltinModule)\b`)

func (p place) findExport(script syntax.Script, content []byte) *v1alpha1.Failure {
	if p.export == "" && mayListen.Match(content) && (len(script.Exports) == 0 || wholeApp.Match(content)) {
		return nil
	}
	wanted, described, suggested := defaultExports, "default, handler, main or app", "handler"
	if p.export != "" {
		wanted, described, suggested = []string{p.export}, p.export, p.export
	}
	if script.Open || slices.ContainsFunc(wanted, func(name string) bool { return slices.Contains(script.Exports, name) }) {
		return nil
	}
	cure := `add "module.exports.` + suggested + ` = ..." or "export function ` + suggested + `"`
	if len(script.Exports) > 0 {
		cure = "set entrypoint to one of: " + language.List(script.Exports, "")
	}
	return language.NoEntrypoint(p.file, "there is no export named %s; %s", described, cure)
}

func (c code) unit(file string, script syntax.Script) language.Unit {
	if e := script.Error; e != nil {
		return language.Unit{Fault: language.SyntaxError(file, e.Line, e.Message, e.Text, e.Offset)}
	}
	var unit language.Unit
	follow := func(specifiers []string, endings ...string) {
		for _, specifier := range specifiers {
			if strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
				unit.Imports = append(unit.Imports, c.firstOf(path.Dir(file)+"/"+specifier, endings))
			}
		}
	}
	if isTypeScript(file) {
		follow(slices.Concat(script.Imports, script.Requires), typeScriptEndings...)
		return unit
	}
	follow(script.Imports, "")
	// Node's own order. What ends at a .json file is not followed further.
	follow(script.Requires, "", ".js", ".json", "/"+manifestFile, "/index.js")
	return unit
}

func (c code) firstOf(stem string, endings []string) string {
	for _, ending := range endings {
		if file := path.Clean(stem + ending); c.has(file) {
			return file
		}
	}
	return ""
}

func (c code) has(file string) bool {
	_, found := c[file]
	return found
}

func isScript(file string) bool {
	return isTypeScript(file) || slices.Contains(extensions, path.Ext(file)) && compiledExtensions[path.Ext(file)] == ""
}

// locate mirrors the worker's findExport. It returns the places in the order that they are tried.
func (c code) locate(entrypoint string) ([]place, *v1alpha1.Failure) {
	dot := strings.LastIndexAny(entrypoint, ".:")
	switch whole := c.programNamed(entrypoint); {
	case dot < 0:
		return c.locateWord(entrypoint)
	case whole != "":
		return []place{{file: whole}}, nil
	case isScript(entrypoint):
		return nil, c.noScript(entrypoint)
	}
	if file := c.scriptNamed(entrypoint[:dot]); file != "" {
		return []place{{file, entrypoint[dot+1:]}}, nil
	}
	return nil, c.noScript(entrypoint[:dot] + ".js")
}

// locateWord takes a bare word for an export of the default file, and failing that for a file.
func (c code) locateWord(word string) ([]place, *v1alpha1.Failure) {
	var places []place
	if !strings.Contains(word, "/") {
		file, failure := c.defaultScript()
		if failure != nil {
			return nil, failure
		}
		if file != "" {
			places = append(places, place{file, word})
		}
	}
	if namesake := c.programNamed(word); namesake != "" {
		places = append(places, place{namesake, word}, place{file: namesake})
	}
	switch {
	case len(places) > 0:
		return places, nil
	case word == "":
		return nil, c.noScript("index.js or main.js")
	}
	return nil, c.noScript(word + ".js, index.js or main.js")
}

// defaultScript mirrors the worker's function of that name.
func (c code) defaultScript() (string, *v1alpha1.Failure) {
	main, _, failure := c.readManifest()
	named := func(stems ...string) (files []string) {
		for _, stem := range stems {
			if file := c.scriptNamed(stem); file != "" {
				files = append(files, file)
			}
		}
		return files
	}
	own := func(files []string) []string { return slices.DeleteFunc(slices.Clone(files), isTypeScript) }
	only := func(files []string) string {
		if len(files) != 1 {
			return ""
		}
		return files[0]
	}
	usual, top := named(main, "index", "main"), c.topScripts()
	return cmp.Or(cmp.Or(own(usual)...), only(slices.DeleteFunc(own(top), toolConfig.MatchString)), cmp.Or(usual...),
		c.startScript(), cmp.Or(named(appFiles...)...), only(top)), failure
}

// startScript returns the last script that npm start names, or "".
func (c code) startScript() (file string) {
	_, start, _ := c.readManifest()
	for word := range strings.FieldsSeq(start) {
		if strings.ContainsAny(word, "./") {
			file = cmp.Or(c.programNamed(word), file)
		}
	}
	return file
}

var toolConfig = regexp.MustCompile(`\.config\.[cm]?js$`)

// readManifest returns the main file and the start script that package.json names.
func (c code) readManifest() (main, start string, _ *v1alpha1.Failure) {
	if !c.has(manifestFile) {
		return "", "", nil
	}
	content := bytes.TrimPrefix(c[manifestFile], []byte(language.BOM))
	var manifest map[string]any
	if e, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal(content, &manifest)); invalid {
		line := 1 + bytes.Count(content[:max(e.Offset-1, 0)], []byte("\n"))
		return "", "", language.SyntaxError(manifestFile, line, "not valid JSON: "+e.Error(), language.Line(content, line), 0)
	}
	scripts, _ := manifest["scripts"].(map[string]any)
	main, _ = manifest["main"].(string)
	start, _ = scripts["start"].(string)
	return main, start, nil
}

// scriptNamed takes a path with or without its extension, and gives "" if there is no such script.
func (c code) scriptNamed(stem string) string {
	if file := c.firstOf("./"+stem, []string{""}); isScript(file) {
		return file
	}
	if extension := path.Ext(stem); slices.Contains(extensions, extension) {
		return c.firstOf("./"+strings.TrimSuffix(stem, extension), []string{strings.Replace(extension, "js", "ts", 1)}) // What it is compiled from.
	}
	return c.firstOf("./"+stem, extensions)
}

// programNamed also takes a script without an extension, such as bin/www.
func (c code) programNamed(name string) string {
	if file := c.scriptNamed(name); file != "" || !strings.Contains(name, "/") || path.Ext(name) != "" {
		return file
	}
	return c.firstOf(name, []string{""})
}

func (c code) topScripts() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(file string) bool {
		return path.Dir(file) != "." || !isScript(file)
	})
}

func (c code) noScript(wanted string) *v1alpha1.Failure {
	return language.NoEntrypoint("", "there is no %s; set entrypoint to file.export (the top folder has %s)",
		wanted, language.List(c.topScripts(), "no script"))
}

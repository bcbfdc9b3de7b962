package python

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/python/syntax"
)

const packageFile = "__init__.py"

var (
	appNames     = []string{"app", "application", "create_app"}
	defaultNames = append([]string{"main", "handler"}, appNames...)
	defaultFiles = []string{
		"main/__init__.py", "main.py", "wsgi.py", "asgi.py", "app.py", "application.py", "server.py", "run.py",
		"app/main.py", "app/__init__.py", "src/main.py", "src/app.py",
	}
)

// code is an app's files.
type code map[string][]byte

func check(files map[string][]byte, entrypoint string) language.Findings {
	c := code(files)
	units, modules := map[string]language.Unit{}, map[string]syntax.Module{}
	for file, content := range c {
		if path.Ext(file) != ".py" {
			continue
		}
		module, err := syntax.Parse(content)
		if err != nil {
			units[file] = language.Unit{Fault: language.SyntaxError(file, err.Line, err.Message, language.Line(content, err.Line), 0)}
			continue
		}
		units[file], modules[file] = language.Unit{Imports: c.importedBy(file, module)}, module
	}

	file, function, failure := c.locate(entrypoint)
	if failure != nil {
		return language.Judge(units, nil, failure)
	}
	loaded := append(c.loadedBy(strings.Split(strings.TrimSuffix(file, ".py"), "/")), file)
	return language.Judge(units, loaded, c.findFunction(file, modules[file], function))
}

// locate mirrors the guard's function of that name.
func (c code) locate(entrypoint string) (file, function string, failure *v1alpha1.Failure) {
	scripts := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(name string) bool {
		return path.Dir(name) != "." || path.Ext(name) != ".py"
	})
	module, function, divided := strings.Cut(entrypoint, ":")
	if module, isFile := strings.CutSuffix(module, ".py"); isFile || divided {
		return c.locateModule(module, function, scripts)
	}
	dot := strings.LastIndex(entrypoint, ".")
	return c.locateModule(entrypoint[:max(dot, 0)], entrypoint[dot+1:], scripts)
}

func (c code) locateModule(module, function string, scripts []string) (_, _ string, failure *v1alpha1.Failure) {
	stem := strings.Trim(strings.ReplaceAll(cmp.Or(module, "main"), ".", "/"), "/")
	files := []string{c.fileOf(stem), c.fileOf("src/" + stem)}
	if module == "" {
		if files = defaultFiles; len(scripts) == 1 {
			files = scripts
		}
		if slices.Contains(scripts, "manage.py") && !slices.Contains(scripts, "main.py") {
			files = append(c.matching("*/wsgi.py"), files...)
		}
		files = slices.Concat(files, c.matching("src/*/main.py"), c.matching("src/*/app.py"))
	}
	for _, file := range files {
		if _, found := c[file]; found {
			return file, strings.TrimSuffix(function, "()"), nil
		}
	}
	return "", "", language.NoEntrypoint("", "there is no %s.py; set entrypoint to module.function or module:app (the top folder has %s)",
		stem, language.List(scripts, "no .py file"))
}

func (c code) matching(pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(name string) bool {
		matches, _ := path.Match(pattern, name)
		return !matches
	})
}

// fileOf returns the file of the module at a path, or "" if it has none.
func (c code) fileOf(stem string) string {
	for _, file := range []string{path.Join(stem, packageFile), path.Clean(stem + ".py")} {
		if _, found := c[file]; found {
			return file
		}
	}
	return ""
}

func (c code) importedBy(file string, module syntax.Module) []string {
	var files []string
	folders := strings.Split(file, "/")
	for _, statement := range module.Imports {
		var parts []string
		if statement.Level > 0 {
			if statement.Level >= len(folders) {
				continue
			}
			parts = slices.Clone(folders[:len(folders)-statement.Level])
		}
		if statement.Module != "" {
			parts = append(parts, strings.Split(statement.Module, ".")...)
		}
		files = append(files, c.loadedBy(parts)...)
		// "from lib import util" loads lib/util.py, unless lib's own code supplies util.
		if len(parts) < maxFolders && len(c[c.fileOf(path.Join(parts...))]) == 0 {
			for _, name := range statement.Names {
				files = append(files, c.loadedBy(append(parts, name))...)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// maxFolders is how deep imports are followed.
const maxFolders = 16

// loadedBy returns the user's files that importing a dotted name loads, outermost first.
func (c code) loadedBy(parts []string) []string {
	if slices.Contains(runtimeModules, parts[0]) {
		return nil
	}
	var files []string
	for depth := range min(len(parts), maxFolders) {
		if file := c.fileOf(path.Join(parts[:depth+1]...)); file != "" {
			if files = append(files, file); path.Base(file) != packageFile {
				break
			}
		}
	}
	return files
}

func (c code) findFunction(file string, module syntax.Module, function string) *v1alpha1.Failure {
	if module.Open {
		return nil
	}
	wanted, described := defaultNames, "main, handler, app or application"
	if function != "" {
		wanted, described = []string{function}, function
	}
	for _, name := range wanted {
		if module.Mentions[name] > 0 {
			return c.checkParameters(file, module, name, function)
		}
	}
	offered := appsIn(c[file])
	if offered == nil {
		for _, f := range module.Functions {
			offered = append(offered, f.Name)
		}
	}
	cure := "add def " + wanted[0] + "()"
	if len(offered) > 0 {
		cure = "set entrypoint to one of: " + language.List(offered, "")
	}
	return language.NoEntrypoint(file, "there is no function or app named %s; %s", described, cure)
}

// checkParameters checks a handler's parameters, but only if nothing else could replace or wrap the function.
func (c code) checkParameters(file string, module syntax.Module, name, function string) *v1alpha1.Failure {
	if namesApp(c[file], function) || mayTakeRequest(c, c[file], name) {
		return nil
	}
	for _, f := range module.Functions {
		if f.Name == name && f.NeedsArguments && module.Mentions[name] == 1 {
			failure := language.NoEntrypoint(file, "%s() is called without arguments; remove its parameters and read flask.request", name)
			failure.Line = int32(f.Line)
			return failure
		}
	}
	return nil
}

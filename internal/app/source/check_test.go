package source_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

const (
	python = "python"
	nodejs = "nodejs"

	brokenPy = "\ndef f(:\n"
	brokenJS = "\nf(;\n"
	helloJS  = "module.exports = () => 'hello'\n"
)

func revisionOf(language, entrypoint string, files texts) v1alpha1.FunctionRevisionSpec {
	return v1alpha1.FunctionRevisionSpec{Language: language, Files: files, Settings: v1alpha1.Settings{Entrypoint: entrypoint}}
}

func TestCodeThatMightLoadIsAccepted(t *testing.T) {
	for _, c := range []struct {
		language, name, entrypoint string
		files                      texts
	}{
		{python, "assigned", "", texts{"main.py": "a, main = pair()"}},
		{python, "imported", "", texts{"main.py": "from lib import greet as handler"}},
		{python, "star import", "", texts{"main.py": "from lib import *"}},
		{python, "defined under if", "", texts{"main.py": "if x:\n  def main(a): pass"}},
		{python, "declared global", "", texts{"main.py": "def f():\n  global main\n  main = g\nf()"}},
		{python, "set by reflection", "", texts{"main.py": "def f(): globals()['ma' + 'in'] = g\nf()"}},
		{python, "module __getattr__", "", texts{"main.py": "def __getattr__(name): return g"}},
		{python, "parameters under a decorator", "", texts{"main.py": "@adapt\ndef main(event): pass"}},
		{python, "parameters, then wrapped", "", texts{"main.py": "def main(event): pass\nmain = adapt(main)"}},
		{python, "optional parameters", " main.main ", texts{"main.py": "def main(a=1, *b, **c): pass"}},
		{python, "Django project", "", texts{"manage.py": "def main(a): pass", "shop/wsgi.py": "application = get()"}},
		{python, "factory", "web:make()", texts{"web.py": "def make(): pass"}},
		{python, "FastAPI's request", "", texts{"main.py": "from fastapi import Request\ndef main(request: Request): pass"}},
		{python, "Jinja in a data file", "", texts{"main.py": hello, "page.html": "{% if"}},

		{nodejs, "starts a server", "", texts{"index.js": "import './server.js'"}},
		{nodejs, "TypeScript that package.json names as built", "", texts{"package.json": `{"main": "dist/a.js"}`, "src/index.ts": "export default <T,>(a: T) => a"}},
		{nodejs, "re-export", "greet", texts{"main.js": "export * from 'lib'"}},
		{nodejs, "name on the default export", "greet", texts{"main.js": "export default api"}},
		{nodejs, "computed export", "greet", texts{"main.js": "exports.a = 1; exports[name] = f"}},
		{nodejs, "export in a function", "greet", texts{"main.js": "(function () { exports.greet = f })()"}},
		{nodejs, "exports from elsewhere", "greet", texts{"main.js": "module.exports = require('lib')"}},
		{nodejs, "spread", "greet", texts{"main.js": "module.exports = {a, ...rest}"}},
		{nodejs, "top-level this", "", texts{"main.js": "this.handler = f"}},
		{nodejs, "sloppy mode", "", texts{"main.js": "with (a) { b = 010 }\n" + helloJS + "return"}},
		{nodejs, "await as a name", "", texts{"main.js": "#!/usr/bin/env node\nvar await = 1\n" + helloJS}},
		{nodejs, "assignment to a call", "", texts{"main.js": "function never() { f() = 1 }\n" + helloJS}},
		{nodejs, "assignment to a constant", "", texts{"main.js": "const a = 1; function f() { a = 2 }\n" + helloJS}},
	} {
		t.Run(c.language+"/"+c.name, func(t *testing.T) {
			NewWithT(t).Expect(source.Inspect(revisionOf(c.language, c.entrypoint, c.files))).To(BeZero())
		})
	}
}

func TestCodeThatCannotLoadIsRefusedWithPlaceAndCause(t *testing.T) {
	const syntax, entry = v1alpha1.ReasonSyntaxError, v1alpha1.ReasonEntrypointNotFound
	for _, c := range []struct {
		language, entrypoint string
		files                texts
		reason, text         string
	}{
		{python, "", texts{"main.py": "\ufeffx = 1\r\ndef main()\r\n"}, syntax, "main.py:2: expected ':': def main()"},
		{python, "", texts{"main.py": "import a\n" + hello, "a.py": "import main, b", "b.py": brokenPy}, syntax, "b.py:2:"},
		{python, "", texts{"main.py": "from lib import util", "lib/util.py": brokenPy}, syntax, "lib/util.py:2:"},
		{python, "lib.api.main", texts{"lib/api.py": "from .util import main", "lib/util.py": brokenPy}, syntax, "lib/util.py:2:"},
		{python, "lib.api.main", texts{"lib/api.py": hello, "lib/__init__.py": brokenPy}, syntax, "lib/__init__.py:2:"},
		{python, "", texts{"main.py": "def greet(): main = 1\nmain()"}, entry,
			"main.py: there is no function or app named main, handler, app or application; set entrypoint to one of: greet"},
		{python, "greet", texts{"main.py": "class C:\n def greet(): pass"}, entry, "add def greet()"},
		{python, "app.main", texts{"main.py": hello}, entry, "there is no app.py; set entrypoint to module.function or module:app (the top folder has main.py)"},
		{python, "", texts{"main.js": helloJS}, entry, "the top folder has no .py file"},
		{python, "", texts{"main.py": "\ndef handler(event, context): pass"}, entry, "main.py:2: handler() is called without arguments"},

		{nodejs, "", texts{"main.js": "\ufeff\r\nf(;\r\n"}, syntax, `main.js:2: Unexpected ";": f(;`},
		{nodejs, "", texts{"main.js": "const {\n a, b: c } = require('./lib')", "lib/index.js": brokenJS}, syntax, "lib/index.js:2:"},
		{nodejs, "", texts{"main.js": "export {a as main} from './l/a.js'", "l/a.js": "import '../b.js'", "b.js": brokenJS}, syntax, "b.js:2:"},
		{nodejs, "", texts{"main.js": "function f() {\n await g() }"}, syntax, `main.js:2: "await" can only be used inside an "async" function`},
		{nodejs, "", texts{"main.js": "if (a + b = f()) {}"}, syntax, "main.js:1: Invalid assignment target"},
		{nodejs, "", texts{"main.js": "let a: number = 1"}, syntax, "main.js:1:"},
		{nodejs, "", texts{"main.js": helloJS, "package.json": "{\n\"a\": 1,\n}"}, syntax, "package.json:3: not valid JSON"},
		{nodejs, "", texts{"main.js": "function handler() {}"}, entry, `main.js: there is no export named default, handler, main or app; add "module.exports.handler`},
		{nodejs, "handler", texts{"main.js": "exports.greet = () => {\n return 1 }"}, entry, "set entrypoint to one of: greet"},
		{nodejs, "", texts{"main.js": "module.exports = {\n a,\n b }"}, entry, "set entrypoint to one of: a, b"},
		{nodejs, "main.f", texts{"main.mjs": "function f() {}; export const a = 1, {b} = c"}, entry, "set entrypoint to one of: a, b"},
		{nodejs, "app.f", texts{"main.js": helloJS}, entry, "there is no app.js"},
		{nodejs, "app.mjs", texts{"main.js": helloJS}, entry, "there is no app.mjs"},
		{nodejs, "", texts{"a.js": helloJS, "b.js": helloJS}, entry, "the top folder has a.js, b.js"},
	} {
		t.Run(c.language+"/"+c.text, func(t *testing.T) {
			g := NewWithT(t)
			failure := source.Check(revisionOf(c.language, c.entrypoint, c.files))
			g.Expect(failure).NotTo(BeNil())
			g.Expect(failure.Describe()).To(ContainSubstring(c.text))
			g.Expect(failure.Reason).To(Equal(c.reason))
		})
	}
}

func TestBrokenFileThatMayNeverLoadIsOnlyADoubt(t *testing.T) {
	for _, c := range []struct{ language, main, broken string }{
		{python, "", "template.py"},
		{python, "try:\n import old\nexcept SyntaxError: pass", "old.py"},
		{python, "def later(): import old", "old.py"},
		{python, "import calendar", "calendar.py"},
		{nodejs, "", "public/app.js"},
		{nodejs, "try {\nrequire('./old')\n} catch {}", "old.js"},
		{nodejs, "flag && require('./old'); import('./old.js')", "old.js"},
		{nodejs, "const text = `\nrequire(\"./old\")\n`", "old.js"},
		{nodejs, "require('old')", "old.js"},
	} {
		t.Run(c.language+"/"+c.main, func(t *testing.T) {
			files := texts{"main.py": v1alpha1.FileText(c.main + "\n" + hello), c.broken: brokenPy}
			if c.language == nodejs {
				files = texts{"main.js": v1alpha1.FileText(c.main + "\n" + helloJS), c.broken: brokenJS}
			}
			g, findings := NewWithT(t), source.Inspect(revisionOf(c.language, "", files))
			g.Expect(findings.Failure).To(BeNil())
			g.Expect(findings.Doubts).To(ConsistOf(And(HaveField("File", c.broken), HaveField("Line", int32(2)))))
		})
	}
}

func TestLongLineIsQuotedAroundTheFault(t *testing.T) {
	filler := strings.Repeat("é();", 5000)
	failure := source.Check(revisionOf(nodejs, "", texts{"main.js": v1alpha1.FileText(filler + "oops(;" + filler)}))
	NewWithT(t).Expect(failure.Message).To(MatchRegexp(`^Unexpected ";": \.\.\..{1,60}oops\(;.{1,60}\.\.\.$`))
}

func TestJavaScriptNestedTooDeeplyIsLeftToLoadTime(t *testing.T) {
	for _, unit := range []string{"[", "a.", "if(a)"} {
		deep := v1alpha1.FileText(strings.Repeat(unit, source.MaxBytes/len(unit)-1) + "a")
		g, findings := NewWithT(t), source.Inspect(revisionOf(nodejs, "", texts{"main.js": deep}))
		g.Expect(findings.Failure).To(BeNil())
		g.Expect(findings.Unfinished).To(MatchError(ContainSubstring("nested too deeply")), unit)
	}
}

func FuzzAnyCodeGetsAVerdictThatStatusCanHold(f *testing.F) {
	f.Add(python, "", "main.py", []byte("from .lib import a\n"+hello), "lib/a.py", []byte(brokenPy))
	f.Add(python, "lib.a.f", "./main.py", []byte("\xff\xfe"), "../a", []byte{})
	f.Add(nodejs, "", "index.js", []byte("require('./a');"+helloJS), "a.js", []byte(brokenJS))
	f.Add(nodejs, "greet", "package.json", []byte(`{"main": "a"}`), "a.mjs", []byte("export let greet"))
	f.Add("go", "main.H", "main.go", []byte("//go:build linux\npackage main\nvar H int"), "a.go", []byte("package main\n//line b:9:9\nfunc ("))
	f.Add("php", "lib/a.php::f", "main.php", []byte("<?php"), "lib/a.php", []byte("<?php"))
	f.Add("perl", "lib/a.f", "main.pl", []byte("1"), "lib/a.pm", []byte("1"))
	f.Fuzz(func(t *testing.T, language, entrypoint, pathA string, a []byte, pathB string, b []byte) {
		g := NewWithT(t)
		app := appWith(inConfigMap(v1alpha1.KeyToPath{Key: "a", Path: pathA}, v1alpha1.KeyToPath{Key: "b", Path: pathB}))
		app.Spec.Language, app.Spec.Entrypoint = fmt.Sprintf("%.63s", language), fmt.Sprintf("%.253s", entrypoint)
		revision, failure := source.Snapshot(app, &corev1.ConfigMap{BinaryData: map[string][]byte{"a": a, "b": b}})
		if failure == nil {
			files := source.FilesOf(revision.Spec)
			packed := files.Zip()
			archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(files).To(HaveLen(2))
			for name, content := range files {
				g.Expect(filepath.IsLocal(name)).To(BeTrue(), name)
				g.Expect(fs.ReadFile(archive, name)).To(BeEquivalentTo(string(content)))
			}
			failure = source.Check(revision.Spec)
		}
		if failure != nil {
			g.Expect(utf8.ValidString(failure.Describe())).To(BeTrue())
			g.Expect(failure.Describe()).NotTo(ContainSubstring("\n"))
			g.Expect(utf8.RuneCountInString(failure.Message)).To(BeNumerically("~", 2048, 2047))
		}
	})
}

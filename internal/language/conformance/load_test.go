package conformance

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

const (
	bom = "\ufeff"

	pyRight  = "def main():\n    return 'right'\n"
	pyWrong  = "def main():\n    return 'wrong'\n"
	jsRight  = "async () => ({status: 200, body: 'right'})"
	jsWrong  = "async () => ({status: 200, body: 'wrong'})"
	flaskApp = "import flask\napp = flask.Flask('a')\napp.get('/', endpoint='index')(lambda: 'right')\n"
	// expressApp answers with what its start has set, and connect does that after a moment.
	expressApp = "const app = require('express')().get('/', (_, r) => r.send(app.locals.word ?? 'wrong'))\nmodule.exports = app\n"
	connect    = "setTimeout(() => { app.locals.word = 'right'; app.listen(3000) }, 200)"
	rbRight    = "def handler\n  'right'\nend\n"
	phRight    = "($context) { $context['response']->getBody()->write('right'); }\n"
)

func pyNamed(name string) string { return strings.Replace(pyRight, "main", name, 1) }

func asWindowsSaves(code string) string { return bom + strings.ReplaceAll(code, "\n", "\r\n") }

func TestEntrypointIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language, name, entrypoint string
		code                       files
	}{
		{python, "main before others", "", files{"main.py": pyRight + "def handler(): pass", "a.py": pyWrong}},
		{python, "handler in the only file", "", files{"my-app.v2.py": pyNamed("handler")}},
		{python, "bare word", "greet", files{"main.py": pyWrong + pyNamed("greet")}},
		{python, "file name", "other.py", files{"main.py": pyWrong, "other.py": pyRight}},
		{python, "package with a relative import", "lib.api.main", files{
			"lib/api.py": "from .util import main", "lib/util.py": pyRight}},
		{python, "name that the runtime has taken", "json.main", files{"json.py": "import json\njson.dumps\n" + pyRight}},
		{python, "the only file beside installed packages, which win over the image's", "", files{
			"app.py": "from pip import main", "_functionapp_packages/pip.py": pyRight}},
		{python, "async", "", files{"main.py": "async " + pyRight}},
		{python, "current_app at import", "", files{"main.py": "import flask\nflask.current_app.logger\n" + pyRight}},
		{python, "BOM, CRLF and tabs", "", files{"main.py": asWindowsSaves(strings.ReplaceAll(pyRight, "    ", "\t"))}},

		{python, "extension in capitals", "", files{"main.PY": "from util import main", "util.Py": pyRight}},
		{python, "function before app", "", files{"main.py": "import flask\napp = flask.Flask('a')\n" + pyRight}},
		{python, "colon, and a package under src", "shop.web:greet", files{"src/shop/web.py": "from shop.util import greet", "src/shop/util.py": pyNamed("greet")}},
		{python, "plain WSGI function", "", files{"wsgi.py": "def application(environ, start):\n    start('200 OK', [])(b'ri')\n    return [b'ght']", "a.py": ""}},
		{python, "wsgi.py, which sets app.py up", "", files{"app.py": strings.Replace(flaskApp, "'right'", "app.config.get('W', 'wrong')", 1), "wsgi.py": "from app import app\napp.config['W'] = 'right'"}},
		{python, "app in a package under src", "", files{"src/shop/__init__.py": "", "src/shop/main.py": flaskApp}},
		{python, "app with a view named main, and a top-level run", "", files{"main.py": flaskApp + "@app.get('/other')\n" + pyWrong + "app.run()"}},
		{python, "app whose main starts a development server", "", files{"main.py": flaskApp + "def main():\n    app.run()"}},
		{python, "app factory, and a file beside the code", "", files{"word": "right", "app.py": "import flask\ndef create_app():\n" +
			"    app = flask.Flask('a')\n    app.get('/')(lambda: open('word').read())\n    return app"}},

		{nodejs, "Lambda's form", "", files{"index.mjs": "export const handler = async (event, context) => ({statusCode: 200, body: 'right'})"}},
		{nodejs, "async, and calls back later", "", files{"main.js": "module.exports = async (_, done) => setTimeout(done, 1, 200, 'right')"}},
		{nodejs, "callback named res", "", files{"main.js": "module.exports = (req, res) => res(200, 'right')"}},
		{nodejs, "Express from the image", "", files{"main.js": "module.exports = require('express')().get('/', (_, r) => r.send('right'))"}},
		{nodejs, "bare listener", "", files{"main.js": "module.exports = (req, res) => res.end('right')"}},
		{nodejs, "listener with Express's methods", "", files{"main.js": "exports.handler = (req, res) => res.status(200).send('right')"}},
		{nodejs, "server that listens late, on the guard's port", "", files{"util.js": "", "server.js": "setTimeout(() => " +
			"require('http').createServer((_, r) => r.end('right')).listen(8888), 50)"}},
		{nodejs, "function before a server", "", files{"main.js": "require('http').createServer((_, r) => r.end('wrong')).listen(0)\nexports.handler = " + jsRight}},
		{nodejs, "exported app that listens late, if it is the program", "", files{"server.js": expressApp + "if (require.main === module) " + connect}},
		{nodejs, "exported app that never listens", "", files{"server.js": expressApp + "app.locals.word = 'right'\nif (process.env.LOCAL) app.listen(3000)"}},
		{nodejs, "module that listens if it is the program", "", files{"main.mjs": "import http from 'http'\n" +
			"if (process.argv[1] === import.meta.filename) http.createServer((_, r) => r.end('right')).listen(80)"}},
		{nodejs, "app that npm start starts", "", files{
			"package.json": `{"main": "app.js", "scripts": {"start": "node -r ./trace.js ./bin/www"}}`,
			"app.js":       expressApp, "trace.js": "", "bin/www": asWindowsSaves("const app = require('../app')\nif (require.main === module) " + connect)}},
		{nodejs, "script without an extension", "bin/www", files{"app.js": expressApp, "bin/www": "#!/usr/bin/env node\nconst app = require('../app')\n" + connect}},
		{nodejs, "function, whose own start is not run", "", files{
			"package.json": `{"scripts": {"start": "node try.js"}}`, "try.js": "process.exit(1)",
			"index.js": "module.exports = " + jsRight + "\nif (require.main === module) require('./try').listen(80)"}},
		{nodejs, "Fastify plugin", "", files{"app.js": "module.exports = async (fastify, options) => { fastify.get('/', async () => 'right') }"}},
		{nodejs, "TypeScript with types among its imports", "", files{
			"index.ts":     asWindowsSaves("import express, { Request } from 'express'\nimport word from './lib'\nexport default express().get('/', (_: Request, r) => r.send(word))\n"),
			"lib/index.ts": "enum Word { Right = 'right' }\nconsole.assert(__dirname)\nexport default Word.Right", "types.d.ts": "declare const x: number"}},
		{nodejs, "TypeScript with a top-level await", "src/api.ts", files{
			"src/api.ts": "import word from './word.ts'\nawait 0\nexport const handler = (): string => word", "src/word.ts": "export default 'right' as string"}},
		{nodejs, "JavaScript before TypeScript", "", files{"index.ts": "export default () => 'wrong'", "main.js": "module.exports = " + jsRight}},
		{nodejs, "CommonJS function", "", files{"app.js": "module.exports = " + jsRight}},
		{nodejs, "CommonJS handler before main", "", files{
			"main.js": "module.exports = {main: " + jsWrong + ", handler: " + jsRight + "}"}},
		{nodejs, "ESM compiled to CommonJS", "", files{"main.cjs": "exports.__esModule = true; exports.default = " + jsRight}},
		{nodejs, "ESM without package.json", "", files{"main.js": "await 0; export default " + jsRight}},
		{nodejs, "ESM main in index", "", files{
			"index.mjs": "export const main = " + jsRight, "main.js": "module.exports = " + jsWrong}},
		{nodejs, "main of package.json", "", files{
			"package.json": asWindowsSaves(`{"main": "./src/app.js", "type": "module"}` + "\n"),
			"src/app.js":   "export default " + jsRight, "index.js": "export default " + jsWrong}},
		{nodejs, "bare word is the export", "handler", files{
			"main.js": "exports.handler = " + jsRight, "handler.js": "module.exports = " + jsWrong}},
		{nodejs, "bare word is else a file", "other", files{
			"main.js": "module.exports = " + jsWrong, "other.js": "module.exports = " + jsRight}},
		{nodejs, "file and export", "lib/api.greet", files{"lib/api.js": "exports.greet = " + jsRight}},
		{nodejs, "file name", "other.js", files{
			"main.js": "module.exports = " + jsWrong, "other.js": "module.exports = " + jsRight}},
		{nodejs, "callback style", "", files{"main.js": "module.exports = (_, done) => setTimeout(done, 1, 200, 'right')"}},
		{nodejs, "bare string", "", files{"main.js": "module.exports = () => 'right'"}},
		{nodejs, "BOM and CRLF", "", files{"main.js": asWindowsSaves("// note\nexport default " + jsRight + "\n")}},

		{ruby, "every file is loaded, once", "", files{
			"a.rb": "require_relative 'lib/b'\ndef handler(context) = $word", "lib/b.rb": "$word = $word ? 'wrong' : 'right'",
			"vendor/c.rb": "raise 'wrong'"}},
		{ruby, "function before config.ru", "", files{"a.rb": rbRight, "config.ru": "raise 'wrong'"}},
		{ruby, "rackup file by name, with a body that writes", "web.ru", files{"a.rb": "def handler = 'wrong'", "web.ru": "run ->(_) { [200, {}, ->(out) { out << 'right' }] }"}},
		{ruby, "main", "", files{"app.rb": "def main = 'right'"}},
		{ruby, "bare word", "greet", files{"main.rb": "def handler = 'wrong'\ndef greet(word = 'right') = word"}},
		{ruby, "file and method", "a.handler", files{"a.rb": rbRight, "b.rb": "def handler = 'wrong'"}},
		{ruby, "gems that Bundler set up", "", files{
			"main.rb": "require 'word'\ndef handler = WORD", "vendor/bundle/word.rb": "WORD = 'right'",
			"vendor/bundle/bundler/setup.rb": "$:.unshift File.dirname(__dir__)"}},
		{ruby, "gems as Fission's builder leaves them", "", files{
			"main.rb": "require 'word'\ndef handler = WORD", "vendor/bundle/ruby/3.4.0/gems/word-1.0/lib/word.rb": "WORD = 'right'"}},
		{ruby, "BOM and CRLF", "", files{"main.rb": asWindowsSaves(rbRight)}},

		{perl, "returned sub in the only file", "", files{"hello.pm": "sub handler { 'wrong' }\nreturn sub { 'right' };"}},
		{perl, "named sub, and a module under lib", "", files{
			"app.pl": "package App; use Word; sub handler { Word::get() }", "lib/Word.pm": "package Word; sub get { 'right' } 1;"}},
		{perl, "the server's keywords", "", files{"main.pl": "sub { request->method eq 'GET' ? 'right' : 'wrong' }"}},
		{perl, "bare word", "greet", files{"main.pl": "sub greet { 'right' } sub { 'wrong' }"}},
		{perl, "file and sub", "lib/api.greet", files{"main.pl": "sub { 'wrong' }", "lib/api.pm": "sub greet { 'right' }"}},
		{perl, "BOM and CRLF", "", files{"main.pl": asWindowsSaves("use strict;\nsub { 'right' };\n")}},

		{php, "handler in the only file", "", files{"app.php": "<?php echo 'wrong'; function handler" + phRight}},
		{php, "as Fission names it", "lib/Api.php::greet", files{"main.php": "wrong", "lib/Api.php": "<?php function greet" + phRight}},
		{php, "bare word from another file", "greet", files{
			"index.php": "<?php require __DIR__ . '/lib.php';", "lib.php": "<?php function greet" + phRight}},
		{php, "namespace", "", files{"main.php": "<?php namespace App { function main" + phRight + "}"}},
		{php, "what Composer installed", "", files{
			"main.php": "<?php function handler() { return WORD; }", "vendor/autoload.php": "<?php const WORD = 'right';"}},
		{php, "BOM and CRLF", "", files{"main.php": asWindowsSaves("<?php\nfunction handler" + phRight)}},
	} {
		t.Run(c.language+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, c.code, withEntrypoint(c.entrypoint))
			// No probe comes first: a call that overtakes the load waits for it.
			p.Expect(p.get("/").body).To(Equal("right"))
			p.Expect(p.staticCheck(c.code)).To(BeNil())
		})
	}
}

func TestAModuleWithTheNameOfOneOfTheImagesFilesIsTheUsers(t *testing.T) {
	t.Parallel()
	code := files{"main.py": "from server import main", "server.py": "from worker import main", "worker.py": "from shared import main"}
	p := startPod(t, python, code, func(p *pod) {
		p.write("app/server.py", pyWrong)
		p.write("app/shared.py", pyRight)
	})
	p.Expect(p.get("/").body).To(Equal("right"))
}

func TestAnImageThatLacksWhatAWorkerNeedsIsNamed(t *testing.T) {
	t.Parallel()
	noLibraries := func(p *pod) { p.workDir = p.dir }
	startPod(t, nodejs, files{"main.js": "module.exports = " + jsRight}, noLibraries).
		expectLoadError(guard.LoadError{Reason: "LoadFailed", Message: "'express'; correct the import, or add the module to the dependencies"})
	startPod(t, php, files{"main.php": "<?php"}, noLibraries).
		expectLoadError(guard.LoadError{Reason: "LoadFailed", Message: "check that the runtime image has the libraries"})
}

func TestLoadErrorNamesPlaceAndCure(t *testing.T) {
	t.Parallel()
	type want = guard.LoadError
	for _, c := range []struct {
		language, name, entrypoint string
		code                       files
		want                       want
	}{
		{python, "syntax in an import", "", files{"main.py": "import lib.util", "lib/util.py": asWindowsSaves("\ndef f(:\n")},
			want{Reason: "SyntaxError", File: "lib/util.py", Line: 2, Message: "def f(:"}},
		{python, "app under another name", "", files{"main.py": "import flask\nsite = flask.Flask('a')\n@site.get('/')\ndef index(): pass"},
			want{Reason: "EntrypointNotFound", File: "main.py", Message: "set entrypoint to one of: site"}},
		{python, "ASGI app with no server", "", files{"main.py": "async def app(scope, receive, send): pass"},
			want{Reason: "LoadFailed", Message: "add uvicorn[standard] to its dependencies"}},
		{python, "request function with no FastAPI", "", files{"main.py": "\nasync def main(request): pass"},
			want{Reason: "LoadFailed", File: "main.py", Line: 2, Message: "add fastapi and uvicorn"}},
		{nodejs, "syntax in TypeScript", "", files{"index.ts": "import { a } from './a'\nexport default () => a", "a.ts": "type T = 1\n\nexport const a: T = ;"},
			want{Reason: "SyntaxError", File: "a.ts", Line: 3, Message: "export const a: T = ;"}},
		{nodejs, "exception in TypeScript", "", files{"index.ts": "interface A {\n  b: number\n}\n\nthrow new Error('no')\nexport default () => 1"},
			want{Reason: "LoadFailed", File: "index.ts", Line: 5, Message: "Error: no"}},
		{nodejs, "app that is neither exported nor started", "", files{"main.js": "const app = require('express')()"},
			want{Reason: "EntrypointNotFound", File: "main.js", Message: "starts no HTTP server"}},
		{ruby, "error in config.ru", "", files{"config.ru": "\nrequire 'nowhere'"},
			want{Reason: "LoadFailed", File: "config.ru", Line: 2, Message: "add the gem to a Gemfile"}},
		{perl, "PSGI file that returns no app", "", files{"app.psgi": "1;"},
			want{Reason: "EntrypointNotFound", File: "app.psgi", Message: "returns no PSGI app"}},
		{python, "bad import", "", files{"main.py": "\nimport nowhere"},
			want{Reason: "LoadFailed", File: "main.py", Line: 2, Message: "'nowhere'; correct the import"}},
		{python, "error inside a library", "", files{"main.py": "import json\njson.loads('{')"},
			want{Reason: "LoadFailed", File: "main.py", Line: 2, Message: "JSONDecodeError"}},
		{python, "exit", "", files{"main.py": "import sys\nsys.exit(2)"},
			want{Reason: "LoadFailed", File: "main.py", Line: 2, Message: "SystemExit: 2"}},
		{python, "no such function", "", files{"main.py": "main = 1\n" + pyNamed("greet")},
			want{Reason: "EntrypointNotFound", File: "main.py", Message: "set entrypoint to one of: greet"}},
		{python, "no such file", "app.main", files{"main.py": pyRight},
			want{Reason: "EntrypointNotFound", Message: "there is no app.py"}},
		{python, "parameters", "", files{"main.py": "\ndef handler(event, context): pass"},
			want{Reason: "EntrypointNotFound", File: "main.py", Line: 2, Message: "flask.request"}},

		{nodejs, "CommonJS syntax", "", files{"main.js": "require('./lib/a')", "lib/a.js": asWindowsSaves("\nf(;\n")},
			want{Reason: "SyntaxError", File: "lib/a.js", Line: 2, Message: "f(;"}},
		{nodejs, "ESM syntax", "", files{"main.js": "import './a b.js'", "a b.js": "export {}\n\nf(;"},
			want{Reason: "SyntaxError", File: "a b.js", Line: 3, Message: "f(;"}},
		{nodejs, "bad require", "", files{"main.js": "\nrequire('nowhere')"},
			want{Reason: "LoadFailed", File: "main.js", Line: 2, Message: "'nowhere'; correct the import"}},
		{nodejs, "bad import", "", files{"main.js": "// nowhere\nimport x from 'nowhere/sub'"},
			want{Reason: "LoadFailed", File: "main.js", Line: 2, Message: "correct the import"}},
		{nodejs, "import of a missing export", "", files{"main.js": "\nimport {nope} from 'node:fs'"},
			want{Reason: "LoadFailed", File: "main.js", Line: 2, Message: "nope"}},
		{nodejs, "bad JSON is not bad code", "", files{"main.js": "\nJSON.parse('{')"},
			want{Reason: "LoadFailed", File: "main.js", Line: 2, Message: "JSON"}},
		{nodejs, "exit", "", files{"main.js": "\nprocess.exit(2)"},
			want{Reason: "LoadFailed", File: "main.js", Line: 2, Message: "process.exit(2)"}},
		{nodejs, "no such export", "handler", files{"main.js": "exports.greet = " + jsRight},
			want{Reason: "EntrypointNotFound", File: "main.js", Message: "set entrypoint to one of: greet"}},
		{nodejs, "no default file", "", files{"a.js": "1;", "b.js": ""},
			want{Reason: "EntrypointNotFound", Message: "has a.js, b.js)"}},

		{ruby, "syntax in another file", "", files{"main.rb": rbRight, "lib/a.rb": asWindowsSaves("\nf(1 2)\n")},
			want{Reason: "SyntaxError", File: "lib/a.rb", Line: 2, Message: "f(1 2)"}},
		{ruby, "bad require", "", files{"main.rb": "\nrequire 'nowhere'"},
			want{Reason: "LoadFailed", File: "main.rb", Line: 2, Message: "nowhere; correct the require"}},
		{ruby, "error inside a library", "", files{"main.rb": "\nJSON.parse('{')"},
			want{Reason: "LoadFailed", File: "main.rb", Line: 2, Message: "JSON::ParserError"}},
		{ruby, "exit", "", files{"main.rb": "\nexit 2"},
			want{Reason: "LoadFailed", File: "main.rb", Line: 2, Message: "SystemExit"}},
		{ruby, "no such method", "system", files{"main.rb": "def greet = 1"},
			want{Reason: "EntrypointNotFound", Message: "set entrypoint to one of: greet"}},
		{ruby, "parameters", "", files{"main.rb": "\ndef handler(event:, context:) = 1"},
			want{Reason: "EntrypointNotFound", File: "main.rb", Line: 2, Message: "the context alone"}},

		{perl, "syntax in a module", "", files{"main.pl": "use A;", "lib/A.pm": asWindowsSaves("\nf(;\n")},
			want{Reason: "SyntaxError", File: "lib/A.pm", Line: 2, Message: "syntax error: f(;"}},
		{perl, "undeclared variable", "", files{"main.pl": "use strict;\nsub { $nowhere }"},
			want{Reason: "SyntaxError", File: "main.pl", Line: 2, Message: "$nowhere"}},
		{perl, "bad use", "", files{"main.pl": "\nuse Nowhere;"},
			want{Reason: "LoadFailed", File: "main.pl", Line: 2, Message: "Nowhere module); correct the name"}},
		{perl, "die without a place", "", files{"main.pl": "\ndie qq(no database\\n);"},
			want{Reason: "LoadFailed", File: "main.pl", Line: 2, Message: "no database"}},
		{perl, "exit", "", files{"main.pl": "\nexit 2;"},
			want{Reason: "LoadFailed", File: "main.pl", Line: 2, Message: "exit(2)"}},
		{perl, "no such sub", "", files{"main.pl": "use List::Util 'max'; sub greet { 1 } 1;"},
			want{Reason: "EntrypointNotFound", File: "main.pl", Message: "set entrypoint to one of: greet"}},
		{perl, "no default file", "", files{"a.pl": "1;", "b.pl": ""},
			want{Reason: "EntrypointNotFound", Message: "has a.pl, b.pl)"}},

		{php, "syntax in a script", "", files{"main.php": "<?php\necho f(;"},
			want{Reason: "SyntaxError", File: "main.php", Line: 2, Message: "echo f(;"}},
		{php, "syntax in an include", "", files{
			"main.php": "<?php require __DIR__ . '/lib/a.php'; function handler() {}", "lib/a.php": asWindowsSaves("<?php\nf(;\n")},
			want{Reason: "SyntaxError", File: "lib/a.php", Line: 2, Message: "f(;"}},
		{php, "fatal error", "", files{"main.php": "<?php function handler() {}\nfunction handler() {}"},
			want{Reason: "SyntaxError", File: "main.php", Line: 2, Message: "Cannot redeclare"}},
		{php, "BOM before a namespace", "", files{"main.php": asWindowsSaves("<?php\nnamespace App; function handler() {}")},
			want{Reason: "SyntaxError", File: "main.php", Line: 2, Message: "without a byte order mark"}},
		{php, "no opening tag", "", files{"main.php": "function handler" + phRight},
			want{Reason: "SyntaxError", File: "main.php", Line: 1, Message: "start it with <?php"}},
		{php, "bad require", "", files{"main.php": "<?php function handler() {}\nrequire 'nowhere.php';"},
			want{Reason: "LoadFailed", File: "main.php", Line: 2, Message: "'nowhere.php'; correct the name"}},
		{php, "exit", "", files{"main.php": "<?php function handler() {} exit(2);"},
			want{Reason: "LoadFailed", Message: "look for an exit"}},
		{php, "no such function", "", files{"main.php": "<?php function greet() {}"},
			want{Reason: "EntrypointNotFound", File: "main.php", Message: "set entrypoint to one of: greet"}},
		{php, "no such file", "app.php::handler", files{"main.php": "<?php"},
			want{Reason: "EntrypointNotFound", Message: "there is no app.php"}},
	} {
		t.Run(c.language+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, c.code, withEntrypoint(c.entrypoint))
			p.expectLoadError(c.want)
			if static := p.staticCheck(c.code); static != nil && c.want.Reason != "LoadFailed" {
				got := want{Reason: static.Reason, File: static.File, Line: int(static.Line), Message: c.want.Message}
				p.Expect(got).To(Equal(c.want), "the static check disagrees with the guard")
			}
			p.expectRefusal(p.get("/"), http.StatusServiceUnavailable, "NotLoaded", "")
		})
	}
}

func (p *pod) staticCheck(code files) *v1alpha1.Failure {
	return p.language.Inspect(asBytes(code), p.config.Entrypoint).Failure
}

func asBytes(code files) map[string][]byte {
	contents := map[string][]byte{}
	for name, text := range code {
		contents[name] = []byte(text)
	}
	return contents
}

// expectLoadError takes want.Message as a part of the message.
func (p *pod) expectLoadError(want guard.LoadError) {
	p.t.Helper()
	got := p.settled().Error
	p.Expect(got).NotTo(BeNil())
	if *local {
		want.Message = strings.Join(strings.Fields(want.Message), " ") // It is printed on one line.
	}
	p.Expect(got.Message).To(ContainSubstring(want.Message))
	want.Message = got.Message
	p.Expect(*got).To(Equal(want))
}

func TestLoadingHasADeadline(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language, file, code string
		line                 int
	}{
		{python, "main.py", "import time\ntime.sleep(600)", 2},
		{nodejs, "main.js", "\nfor (;;);", 2},
		{nodejs, "main.mjs", "await new Promise(() => {})", 0},
		{ruby, "main.rb", "\nsleep 600", 2},
		{perl, "main.pl", "\nsleep 600;", 2},
		{php, "main.php", "<?php function handler() {}\nsleep(600);", 2},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, files{c.file: c.code}, withLoadTimeout(time.Second))
			want := guard.LoadError{Reason: "LoadTimeout", Message: "longer than 1s"}
			if c.line > 0 {
				want.File, want.Line = c.file, c.line
			}
			p.expectLoadError(want)
		})
	}
}

func TestALoadThatEndsOrHangsItsWorkerIsReported(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, file, code, reason string }{
		{python, "main.py", "import os\nos._exit(1)", "LoadFailed"},
		{python, "main.py", "import hashlib\nhashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)", "LoadTimeout"},
		{nodejs, "main.js", "process.kill(process.pid, 'SIGKILL')", "LoadFailed"},
		{nodejs, "main.js", "require('crypto').pbkdf2Sync('', '', 2 ** 31 - 1, 32, 'sha256')", "LoadTimeout"},
		{ruby, "main.rb", "exit!(1)", "LoadFailed"},
		{ruby, "main.rb", "''.crypt('$6$rounds=999999999$salt')", "LoadTimeout"},
		{php, "main.php", "<?php function handler() {} posix_kill(getmypid(), SIGKILL);", "LoadFailed"},
		{php, "main.php", "<?php function handler() {} hash_pbkdf2('sha256', '', '', 2 ** 31 - 1);", "LoadTimeout"},
		{perl, "main.pl", "kill 'KILL', $$;", "LoadFailed"},
		{perl, "main.pl", "POSIX::sigprocmask(POSIX::SIG_BLOCK(), POSIX::SigSet->new(1 .. 31)); sleep 600;", "LoadTimeout"},
	} {
		t.Run(c.language+"/"+c.reason, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, files{c.file: c.code}, withLoadTimeout(time.Second))
			p.expectLoadError(guard.LoadError{Reason: c.reason})
		})
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	quoting := map[string]files{
		python: {"main.py": `import os
key = open(os.environ["SECRETS"] + "/team/api/key").read()
raise ValueError(f"bad {os.environ['TOKEN']}, {key!r}, {key[5:25]}, pin {os.environ['PIN']} of 777")`},
		nodejs: {"main.js": `const {TOKEN, PIN, SECRETS} = process.env
const key = require("fs").readFileSync(SECRETS + "/team/api/key", "utf8")
throw new Error("bad " + [TOKEN, JSON.stringify(key), key.slice(5, 25), "pin " + PIN + " of 777"].join(", "))`},
		ruby: {"main.rb": `key = File.read("#{ENV['SECRETS']}/team/api/key")
raise "bad #{ENV['TOKEN']}, #{key.inspect}, #{key[5, 20]}, pin #{ENV['PIN']} of 777"`},
		perl: {"main.pl": `open my $file, '<', "$ENV{SECRETS}/team/api/key"; my $key = join '', <$file>;
die "bad $ENV{TOKEN}, ", JSON::PP->new->encode($key), ', ', substr($key, 5, 20), ", pin $ENV{PIN} of 777"`},
		php: {"main.php": `<?php function handler() {} $key = file_get_contents(getenv('SECRETS') . '/team/api/key');
throw new Exception(sprintf('bad %s, %s, %s, pin %s of 777', getenv('TOKEN'), json_encode($key), substr($key, 5, 20), getenv('PIN')));`},
	}
	withSecrets := func(p *pod) {
		p.config.SecretEnv = []string{"TOKEN", "PIN", "UNSET"}
		p.env = []string{"TOKEN=hunter2", "PIN=7", "SECRETS=" + p.path("secrets")}
		p.write("secrets/team/api/key", "BEGIN-correct-horse-battery\nstaple\n")
	}
	leak := MatchRegexp("hunter2|horse|staple|pin 7")

	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startPod(t, name, quoting[name], withSecrets)
		p.Expect(p.settled().Error.Message).To(And(Not(leak), ContainSubstring("pin [redacted] of 777")))
		p.Eventually(p.log).Should(ContainSubstring("bad [redacted]"))
		p.Expect(p.log()).NotTo(leak)

		p = startSample(t, name, withSecrets)
		p.expectSampleExceptions()
		p.Expect(p.get("/?do=fail").body).NotTo(leak)
		p.Expect(p.log()).NotTo(leak)
	})
}

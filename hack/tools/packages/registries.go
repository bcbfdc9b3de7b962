package main

import "fmt"

// Each function returns the files that its installer asks a registry for.

func pypi() files {
	const name = "greeting-1.0.0-py3-none-any.whl"
	wheel := files{
		"greeting/__init__.py":              "def greet(name):\n    return f'Hello, {name}, from greeting 1.0.0'\n",
		"greeting-1.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0.0\n",
		"greeting-1.0.0.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"greeting-1.0.0.dist-info/RECORD":   "greeting/__init__.py,,\n",
	}.zip()
	return files{
		"greeting/":        fmt.Sprintf(`<!DOCTYPE html><a href="%s#sha256=%s">%[1]s</a>`, name, sha256Of(wheel)),
		"greeting/" + name: wheel,
	}
}

// The package has a program, because npm links those and Fission refuses links.
func npm(url string) files {
	const (
		manifest = `"name": "greeting", "version": "1.0.0", "bin": {"greeting": "cli.js"}`
		path     = "greeting/-/greeting-1.0.0.tgz"
	)
	return files{
		"greeting": fmt.Sprintf(`{"name": "greeting", "dist-tags": {"latest": "1.0.0"},
			"versions": {"1.0.0": {%s, "dist": {"tarball": %q}}}}`, manifest, url+path),
		path: gzipped(files{
			"package/package.json": "{" + manifest + "}\n",
			"package/index.js":     "exports.greet = (name) => `Hello, ${name}, from greeting 1.0.0`;\n",
			"package/cli.js":       "#!/usr/bin/env node\nconsole.log(require('./index.js').greet(process.argv[2]));\n",
		}.tar()),
	}
}

func goProxy() files {
	const module = "module example.com/greeting\n\ngo 1.22\n"
	return files{
		"example.com/greeting/@v/list":        "v1.0.0\n",
		"example.com/greeting/@v/v1.0.0.info": `{"Version": "v1.0.0"}`,
		"example.com/greeting/@v/v1.0.0.mod":  module,
		"example.com/greeting/@v/v1.0.0.zip": files{
			"example.com/greeting@v1.0.0/go.mod": module,
			"example.com/greeting@v1.0.0/greeting.go": `package greeting

func Greet(name string) string { return "Hello, " + name + ", from greeting 1.0.0" }
`,
		}.zip(),
	}
}

func rubyGems() files {
	gem := files{
		"metadata.gz": gzipped(`--- !ruby/object:Gem::Specification
name: greeting
version: !ruby/object:Gem::Version {version: 1.0.0}
platform: ruby
summary: Greets.
authors: [FunctionApp]
date: 2026-01-01 00:00:00.000000000 Z
dependencies: []
files: [lib/greeting.rb]
require_paths: [lib]
rubygems_version: 3.0.0
specification_version: 4
`),
		"data.tar.gz": gzipped(files{
			"lib/greeting.rb": "module Greeting\n  def self.greet(name) = \"Hello, #{name}, from greeting 1.0.0\"\nend\n",
		}.tar()),
	}.tar()
	info := "---\n1.0.0 |checksum:" + sha256Of(gem) + "\n"
	return files{
		"versions":                "created_at: 2026-01-01T00:00:00Z\n---\ngreeting 1.0.0 " + md5Of(info) + "\n",
		"info/greeting":           info,
		"gems/greeting-1.0.0.gem": gem,
	}
}

func composer(url string) files {
	const (
		manifest = `"name": "example/greeting", "version": "1.0.0", "autoload": {"psr-4": {"Example\\": "src/"}}`
		path     = "greeting-1.0.0.zip"
	)
	return files{
		"packages.json": fmt.Sprintf(`{"packages": {"example/greeting":
			{"1.0.0": {%s, "dist": {"type": "zip", "url": %q}}}}}`, manifest, url+path),
		path: files{
			"composer.json": "{" + manifest + "}\n",
			"src/Greeting.php": `<?php
namespace Example;

class Greeting
{
    public static function greet(string $name): string { return "Hello, $name, from greeting 1.0.0"; }
}
`,
		}.zip(),
	}
}

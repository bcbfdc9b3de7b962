package syntax

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Options say how TypeScript is compiled.
type Options struct {
	// TSConfig is the content of tsconfig.json, if there is one.
	TSConfig string
	// Modules makes ES modules of the files whose extension leaves that open. Otherwise they become CommonJS.
	Modules bool
}

func loaderOf(name string) api.Loader {
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	}
	return api.LoaderJS
}

func inTSConfig(message api.Message) bool { return strings.Contains(message.Location.File, "tsconfig") }

// compile removes the types and checks none. The source map is for Node.js, which then names the lines of the .ts file.
func compile(name string, content []byte, options Options) Script {
	format := api.FormatCommonJS
	if extension := path.Ext(name); extension == ".mts" || options.Modules && extension != ".cts" {
		format = api.FormatESModule
	}
	result := api.Transform(string(content), api.TransformOptions{
		Loader: loaderOf(name), Format: format, Platform: api.PlatformNode, Engines: []api.Engine{{Name: api.EngineNode, Version: "22"}},
		Sourcefile: path.Base(name), Sourcemap: api.SourceMapInline, SourcesContent: api.SourcesContentExclude,
		TsconfigRaw: options.TSConfig, Charset: api.CharsetUTF8, LogLevel: api.LogLevelSilent,
		LogOverride: map[string]api.LogLevel{"empty-import-meta": api.LogLevelError},
	})
	if len(result.Errors) == 0 {
		return Script{Output: result.Code}
	}
	first := result.Errors[0]
	if first.Location == nil || inTSConfig(first) {
		return Script{Error: &Error{Message: "it cannot be compiled with this tsconfig.json: " + first.Text}}
	}
	return Script{Error: errorOf(first)}
}

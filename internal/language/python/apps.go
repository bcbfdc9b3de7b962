package python

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	// frameworkApp matches the statement that makes an app of a well-known framework, or a function that is an app.
	frameworkApp = regexp.MustCompile(`(?m)^\x{feff}?(?:(\w+) *(?::.*)?= *(?:\w+\.)*(?:Flask|FastAPI|Starlette|Quart|Litestar|Bottle|create_app|get_[aw]sgi_application)\(` +
		`|(?:async +)?def +(\w+) *\(\s*(?:environ|env|scope)\b[^)]*,)`)
	// usualApp matches a statement that binds one of appNames to what is not a function without parameters.
	usualApp = regexp.MustCompile(`(?m)^\x{feff}?(?:(app|application) *(?::.*)?=|from .* import .*\b(app|application)\b|def (create_app)\b|(?:async )?def (app|application)\([^)])`)
	handler  = regexp.MustCompile(`(?m)^\x{feff}?(?:async +)?def +(?:main|handler)\b`)
)

func isApp(files map[string][]byte, entrypoint string) bool {
	file, name, failure := code(files).locate(entrypoint)
	return failure == nil && namesApp(files[file], name)
}

// namesApp reports whether a name in a file is a whole app. An empty name stands for the defaults.
func namesApp(content []byte, name string) bool {
	apps := appsIn(content)
	if name != "" {
		return slices.Contains(apps, name) || slices.Contains(namesMatching(usualApp, content), name)
	}
	// Beside a framework's app, main is most often one of its views, or starts its development server.
	return slices.ContainsFunc(apps, func(app string) bool { return slices.Contains(defaultNames, app) }) || usualApp.Match(content) && !handler.Match(content)
}

func appsIn(content []byte) []string { return namesMatching(frameworkApp, content) }

func namesMatching(statement *regexp.Regexp, content []byte) (names []string) {
	for _, match := range statement.FindAllSubmatch(content, -1) {
		names = append(names, string(bytes.Join(match[1:], nil)))
	}
	return names
}

// mayTakeRequest reports whether a function may be one for FastAPI, which passes it the request.
func mayTakeRequest(c code, content []byte, name string) bool {
	signature := regexp.MustCompile(`(?m)^\x{feff}?(async +)?def +` + regexp.QuoteMeta(string(bytes.ToValidUTF8([]byte(name), nil))) + ` *\(`).FindSubmatch(content)
	if signature == nil || len(signature[1]) > 0 {
		return signature != nil
	}
	for _, other := range c {
		if bytes.Contains(other, []byte("fastapi")) || bytes.Contains(other, []byte("starlette")) {
			return true
		}
	}
	return false
}

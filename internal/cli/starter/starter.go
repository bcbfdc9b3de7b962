// Package starter writes the folder of a new app.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/cli/pack"
	"functionapp.dev/operator/internal/language/catalogue"
)

// templates has a function for each language, named as its InlineFile.
//
//go:embed _templates
var templates embed.FS

const settings = `# The app's settings, which run and deploy both read. "kubectl explain fnapp.spec" lists all.
spec:
  language: %s
  timeout: 30s
`

// extras are only a help, so a folder's own stay. A .gitignore keeps local secrets and installed dependencies out of Git.
var extras = map[string]map[string]string{
	"go":     {".gitignore": ".env\n", "go.mod": "module function\n\ngo 1.22\n"},
	"nodejs": {".gitignore": ".env\nnode_modules/\n"},
	"perl":   {".gitignore": ".env\n"},
	"php":    {".gitignore": ".env\n/vendor/\n"},
	"python": {".gitignore": ".env\n.venv/\n__pycache__/\n"},
	"ruby":   {".gitignore": ".env\n/vendor/bundle/\n"},
}

// Write puts a function and its settings into a folder, and returns the files' names. It writes nothing if any of them exists.
func Write(languageName, folder string) ([]string, error) {
	lang, known := catalogue.Find(languageName)
	if !known {
		return nil, fmt.Errorf("language %q is not known; use one of: %s, typescript", languageName, strings.Join(catalogue.Names(), ", "))
	}
	function, err := templates.ReadFile("_templates/" + lang.InlineFile)
	if err != nil {
		return nil, err
	}
	files := map[string]string{lang.InlineFile: string(function), pack.SettingsFile: fmt.Sprintf(settings, lang.FullName())}
	for name, content := range extras[lang.Name] {
		if !exists(folder, name) {
			files[name] = content
		}
	}

	names := slices.Sorted(maps.Keys(files))
	for _, name := range append(names, "functionapp.yml") {
		if exists(folder, name) {
			return nil, fmt.Errorf("%s exists already; choose another folder, or remove that file", filepath.Join(folder, name))
		}
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, fmt.Errorf("%w; choose another folder", err)
	}
	for _, name := range names {
		if err := create(filepath.Join(folder, name), files[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

func create(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

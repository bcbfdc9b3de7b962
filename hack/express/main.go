// Command express bundles the Express that npm has installed in a folder, for kubectl fnapp run.
//
//	express FOLDER OUTPUT.zip
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"functionapp.dev/operator/internal/app/source"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: express FOLDER OUTPUT.zip")
	}
	files, err := bundle(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], files.Zip(), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func bundle(folder string) (source.Files, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	// Unlike index.js, this file names its exports, which an ES module needs to import them.
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: folder, EntryPoints: []string{"./node_modules/express/lib/express.js"},
		Bundle: true, Platform: api.PlatformNode, Metafile: true, KeepNames: true,
		External: []string{"supports-color"},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%s; make test-tools installs Express", result.Errors[0].Text)
	}
	files := source.Files{"express/index.js": result.OutputFiles[0].Contents}
	if files["express/package.json"], err = os.ReadFile(filepath.Join(folder, "node_modules/express/package.json")); err != nil {
		return nil, err
	}
	files["express/LICENSES"], err = licences(folder, result.Metafile)
	return files, err
}

var packageFolder = regexp.MustCompile(`^.*node_modules/(@[^/]+/)?[^/]+`)

// licences names each bundled package with its version, and quotes its licence.
func licences(folder, metafile string) (text []byte, _ error) {
	var meta struct{ Inputs map[string]any }
	if err := json.Unmarshal([]byte(metafile), &meta); err != nil {
		return nil, err
	}
	packages := map[string]bool{}
	for input := range meta.Inputs {
		packages[filepath.Join(folder, packageFolder.FindString(input))] = true
	}
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		var manifest struct{ Name, Version string }
		content, err := os.ReadFile(filepath.Join(dir, "package.json"))
		if err == nil {
			err = json.Unmarshal(content, &manifest)
		}
		names, _ := filepath.Glob(filepath.Join(dir, "[Ll][Ii][Cc][Ee][Nn]*")) // The pattern is valid.
		if err != nil || len(names) == 0 {
			return nil, fmt.Errorf("%s lacks a valid package.json or a licence", dir)
		}
		if content, err = os.ReadFile(names[0]); err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "== %s %s\n\n%s\n", manifest.Name, manifest.Version, content)
	}
	return text, nil
}

// Package pack turns an ordinary folder into the manifests of an app.
package pack

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/cli/manifest"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/language"
)

// CodeLabel names the app on a ConfigMap that holds its packed code.
const CodeLabel = "functionapp.dev/code-of"

// Options override the folder's SettingsFile.
type Options struct {
	Name, Namespace               string
	Language, Entrypoint, Version string
	// Env holds NAME=value pairs.
	Env []string
	// ArchiveURL, if set, is where the user will put the code, as a zip.
	ArchiveURL string
	// Outputs are the files being written, which may be in the folder but are no part of the code.
	Outputs []fs.FileInfo
}

// Packed is a folder as an app. It has passed the checks of package manifest.
type Packed struct {
	App *unstructured.Unstructured
	// ConfigMap holds the code if some of it is binary, which the app itself cannot hold.
	ConfigMap *unstructured.Unstructured
	// Archive is the zip for Options.ArchiveURL.
	Archive []byte
	// YAML is the ConfigMap, if there is one, and the app.
	YAML []byte
}

// Pack turns a folder into an app. The notes say what was left out and what looks wrong.
// They are returned with an error too, since they often explain it.
func Pack(ctx context.Context, folderName string, options Options) (_ Packed, notes []string, _ error) {
	const leaveOut = "list what the function does not need in " + IgnoreFile
	most := limits{source.MaxFiles, source.MaxBytes, leaveOut + ", or use pack --archive"}
	if options.ArchiveURL != "" {
		most = limits{archive.MaxEntries, archive.MaxBytes, leaveOut}
	}
	found, err := readFolder(folderName, most, options.Outputs)
	if err != nil {
		return Packed{}, nil, err
	}
	notes = found.omissions()
	app, spec, err := draft(folderName, found.settings, options)
	if err != nil {
		return Packed{}, notes, err
	}
	lang, err := setLanguage(spec, found.files)
	if err != nil {
		return Packed{}, notes, err
	}
	if len(found.files) == 0 && spec["server"] == nil {
		return Packed{}, notes, fmt.Errorf("the folder has no file to pack; put the function in %s", lang.InlineFile)
	}
	normalizeCode(found.files, lang)
	if entrypoint, _ := spec["entrypoint"].(string); lang.LooksLikeApp(found.files, entrypoint) {
		routeAllPaths(spec)
	}
	delete(spec, "code") // What the settings have there is not packed.
	if err := found.refuseKeys(app.Object, options.Env); err != nil {
		return Packed{}, notes, err
	}

	packed := Packed{App: app}
	if len(found.files) > 0 { // A server may be its image alone.
		packed.storeFiles(found.files, options.ArchiveURL)
	}
	return finish(ctx, packed, notes)
}

// finish writes the YAML and checks it.
func finish(ctx context.Context, packed Packed, notes []string) (_ Packed, _ []string, err error) {
	if packed.YAML, err = toYAML(packed.ConfigMap, packed.App); err != nil {
		return Packed{}, notes, err
	}
	var errs []error
	for _, finding := range manifest.Validate(ctx, []manifest.File{{Content: packed.YAML}}, "default").Findings {
		if finding.Warning {
			notes = append(notes, "Warning: "+finding.Message)
		} else {
			errs = append(errs, errors.New(finding.Message))
		}
	}
	return packed, notes, errors.Join(errs...)
}

// normalizeCode gives code the same encoding and line ends on every system, and so the same revision. Data files stay as they are.
func normalizeCode(files source.Files, lang language.Language) {
	for name, content := range files {
		if isCode(name, content, lang) {
			files[name] = source.PlainText(content)
		}
	}
}

// storeFiles puts the files in the app, a ConfigMap or an archive, and sets spec.code to match.
func (p *Packed) storeFiles(files source.Files, archiveURL string) {
	spec := p.App.Object["spec"].(map[string]any)
	if archiveURL != "" {
		p.Archive = files.Zip()
		spec["code"] = map[string]any{"archive": map[string]any{"url": archiveURL, "sha256": fmt.Sprintf("%x", sha256.Sum256(p.Archive))}}
		return
	}
	texts := map[string]any{}
	for name, content := range files {
		if !source.IsText(content) {
			p.ConfigMap, spec["code"] = configMapOf(p.App, files)
			return
		}
		texts[name] = string(content)
	}
	spec["code"] = map[string]any{"files": texts}
}

var notInKeys = regexp.MustCompile(`[^-._a-zA-Z0-9]`)

// configMapOf returns a ConfigMap of the files, and the spec.code that refers to it.
// It is named by its content, so that one write to the app changes all files at once.
func configMapOf(app *unstructured.Unstructured, files source.Files) (configMap *unstructured.Unstructured, code map[string]any) {
	data, binaryData := map[string]any{}, map[string]any{}
	var items []any
	for _, name := range slices.Sorted(maps.Keys(files)) {
		key := name
		if notInKeys.MatchString(name) || strings.HasPrefix(name, "..") {
			key = fmt.Sprintf("%s-%.200s", kube.Digest(8, name), notInKeys.ReplaceAllString(name, "_"))
		}
		if content := files[name]; source.IsText(content) {
			data[key] = string(content)
		} else {
			binaryData[key] = base64.StdEncoding.EncodeToString(content)
		}
		items = append(items, map[string]any{"key": key, "path": name})
	}
	configMap = &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "immutable": true, "data": data, "binaryData": binaryData,
	}}
	configMap.SetName(app.GetName() + "-code-" + kube.Digest(10, files.Digest()))
	configMap.SetNamespace(app.GetNamespace())
	configMap.SetLabels(map[string]string{CodeLabel: app.GetName()})
	return configMap, map[string]any{"configMapRef": map[string]any{"name": configMap.GetName(), "items": items}}
}

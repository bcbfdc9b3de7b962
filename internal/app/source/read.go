package source

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
)

const maxPathBytes = 253

// readFiles reads the code from the spec or its ConfigMap, and cleans the paths.
func readFiles(code v1alpha1.Code, lang language.Language, configMap *corev1.ConfigMap) (Files, *v1alpha1.Failure) {
	switch {
	case code.ConfigMapRef != nil:
		return fromConfigMap(*code.ConfigMapRef, configMap)
	case len(code.Files) > 0:
		return withCleanPaths(FilesOf(v1alpha1.FunctionRevisionSpec{Files: code.Files}))
	default:
		return Files{lang.InlineFile: []byte(code.Inline)}, nil
	}
}

func fromConfigMap(ref v1alpha1.ConfigMapCode, configMap *corev1.ConfigMap) (Files, *v1alpha1.Failure) {
	paths := make([]string, len(ref.Items))
	for i, item := range ref.Items {
		paths[i] = item.Path
	}
	if failure := checkPaths(paths); failure != nil {
		return nil, failure
	}
	if configMap == nil {
		return nil, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"ConfigMap %q, which code.configMapRef names, does not exist; create it in the app's namespace", ref.Name)
	}

	keys := Files{}
	maps.Copy(keys, configMap.BinaryData)
	for key, text := range configMap.Data {
		keys[key] = []byte(text)
	}
	if len(ref.Items) == 0 {
		return withCleanPaths(keys)
	}
	files := Files{}
	for _, item := range ref.Items {
		content, found := keys[item.Key]
		if !found {
			return nil, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
				"ConfigMap %q has no key %q, which code.configMapRef.items names; it has %s",
				ref.Name, item.Key, language.List(keys.names(), "no keys"))
		}
		files[path.Clean(item.Path)] = content
	}
	return files, nil
}

func withCleanPaths(written Files) (Files, *v1alpha1.Failure) {
	if failure := checkPaths(written.names()); failure != nil {
		return nil, failure
	}
	files := make(Files, len(written))
	for name, content := range written {
		files[path.Clean(name)] = content
	}
	return files, nil
}

func checkPaths(paths []string) *v1alpha1.Failure {
	if len(paths) > MaxFiles {
		return invalidSource("the code has %d files and the limit is %d; bundle them into fewer, or use code.archive", len(paths), MaxFiles)
	}
	return CheckPaths(paths)
}

// CheckPaths refuses paths that cannot all be unpacked into one folder.
func CheckPaths(paths []string) *v1alpha1.Failure {
	written := make(map[string]string, len(paths))
	for _, name := range paths {
		if problem := pathProblem(name); problem != "" {
			return invalidSource("the path %.100q %s", name, problem)
		}
		if other, taken := written[path.Clean(name)]; taken {
			return invalidSource("the paths %q and %q name the same file; remove one", other, name)
		}
		written[path.Clean(name)] = name
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := written[folder]; isFile {
				return invalidSource("%q is both a file and the folder of %q; rename one", folder, name)
			}
		}
	}
	return nil
}

// IsMacOSMetadata reports whether a path is one of the files that macOS adds to an archive.
func IsMacOSMetadata(name string) bool {
	base := path.Base(name)
	return slices.Contains(strings.Split(name, "/"), "__MACOSX") || base == ".DS_Store" || strings.HasPrefix(base, "._")
}

func pathProblem(name string) string {
	segments := strings.Split(name, "/")
	switch {
	case len(name) > maxPathBytes:
		return "is longer than 253 bytes; shorten it"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "holds a control character or is not UTF-8; rename the file"
	case strings.Contains(name, `\`):
		return "holds a backslash; separate folders with /"
	case path.IsAbs(name) || slices.Contains(segments, ".."):
		return "leaves the package; use a relative path without .., such as lib/util"
	case strings.TrimSpace(name) == "" || path.Clean(name) == "." || strings.HasSuffix(name, "/"):
		return "names no file; give the file a name"
	case slices.ContainsFunc(segments, func(s string) bool { return strings.HasPrefix(s, language.ReservedPrefix) }):
		return "uses the prefix " + language.ReservedPrefix + ", which is kept for the operator's own files; rename it"
	}
	return ""
}

func invalidSource(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonInvalidSource, format, args...)
}

package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

// Snapshot returns the revision that an app asks for. configMap is the one that
// code.configMapRef names, or nil if it does not exist. What is wrong with the
// spec itself is reported before anything about the ConfigMap. A revision of
// code.git is complete only after AtCommit.
func Snapshot(app *v1alpha1.FunctionApp, configMap *corev1.ConfigMap) (*v1alpha1.FunctionRevision, *v1alpha1.Failure) {
	lang, failure := findLanguage(app.Spec.Language, app.Spec.Settings)
	if failure != nil {
		return nil, failure
	}
	if failure := cmp.Or(checkSettings(app.Spec.Settings), checkServer(app.Spec, lang)); failure != nil {
		return nil, failure
	}
	spec := v1alpha1.FunctionRevisionSpec{App: app.Name, Language: lang.FullName(), Settings: normalized(app.Spec.Settings)}
	codeDigest, failure := storeCode(app.Spec.Code, lang, configMap, &spec)
	if failure != nil {
		return nil, failure
	}
	return &v1alpha1.FunctionRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: app.Namespace,
			Name:      app.Name + "-" + hash(spec, codeDigest),
			Labels:    map[string]string{v1alpha1.AppLabel: app.Name},
		},
		Spec: spec,
	}, nil
}

// storeCode puts the code in a revision, and returns its digest.
func storeCode(code v1alpha1.Code, lang language.Language, configMap *corev1.ConfigMap, spec *v1alpha1.FunctionRevisionSpec) (string, *v1alpha1.Failure) {
	if code.Archive != nil {
		spec.Archive = &v1alpha1.RevisionArchive{ArchiveCode: *code.Archive.DeepCopy()}
		spec.Archive.SHA256 = Checksum(*code.Archive)
		return "archive:" + spec.Archive.SHA256, nil // The URL is left out, so that an archive can move.
	}
	if code.Git != nil {
		spec.Git = &v1alpha1.RevisionGit{GitCommit: GitFolder(*code.Git), SecretRef: code.Git.SecretRef.DeepCopy()}
		return "", checkGit(*code.Git)
	}
	if spec.Server != nil && !hasCode(code) {
		return Files{}.Digest(), nil
	}
	files, failure := readFiles(code, lang, configMap)
	if failure != nil {
		return "", failure
	}
	files.storeIn(spec)
	return files.Digest(), cmp.Or(checkSize(files, *spec), checkContent(files, lang))
}

// Check is the static check. It never runs the code, and refuses only what cannot load.
func Check(spec v1alpha1.FunctionRevisionSpec) *v1alpha1.Failure {
	return Inspect(spec).Failure
}

// Inspect is Check, but also returns the warnings.
func Inspect(spec v1alpha1.FunctionRevisionSpec) language.Findings {
	lang, failure := findLanguage(spec.Language, spec.Settings)
	if failure != nil {
		return language.Findings{Failure: failure}
	}
	if spec.Build != nil && spec.Build.Command != "" {
		return language.Findings{} // The command may write the source files.
	}
	if IsFetched(spec) {
		return language.Findings{} // Its files are checked when they are fetched.
	}
	return lang.Inspect(FilesOf(spec), strings.TrimSpace(spec.Entrypoint))
}

func findLanguage(name string, settings v1alpha1.Settings) (language.Language, *v1alpha1.Failure) {
	lang, known := catalogue.For(name, settings)
	if !known {
		return lang, v1alpha1.Failuref(v1alpha1.ReasonUnknownLanguage,
			"language %q is not known; use one of: %s", name, strings.Join(catalogue.Names(), ", "))
	}
	return lang, nil
}

// hash must never change: a release that computed it differently would roll out every app.
func hash(spec v1alpha1.FunctionRevisionSpec, codeDigest string) string {
	var settings any
	if err := json.Unmarshal(encode(spec.Settings), &settings); err != nil {
		panic(err)
	}
	sum := sha256.New()
	writeCanonical(sum, []any{spec.App, spec.Language, codeDigest, settings})
	return fmt.Sprintf("%x", sum.Sum(nil)[:4])
}

// writeCanonical writes decoded JSON in a form that depends neither on the
// order of struct fields nor on how a Go release escapes strings.
func writeCanonical(w io.Writer, value any) {
	switch value := value.(type) {
	case map[string]any:
		fmt.Fprintf(w, "{%d:", len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			writeCanonical(w, key)
			writeCanonical(w, value[key])
		}
	case []any:
		fmt.Fprintf(w, "[%d:", len(value))
		for _, item := range value {
			writeCanonical(w, item)
		}
	case string:
		fmt.Fprintf(w, "%d:%s", len(value), value)
	default:
		fmt.Fprintf(w, "(%v)", value)
	}
}

func encode(apiValue any) []byte {
	encoded, err := json.Marshal(apiValue)
	if err != nil {
		panic(err) // The API's types always marshal.
	}
	return encoded
}

// Digest identifies a revision's code, for status.sourceDigest.
func Digest(spec v1alpha1.FunctionRevisionSpec) string {
	switch {
	case spec.Archive != nil:
		return "sha256:" + spec.Archive.SHA256
	case spec.Git != nil:
		return spec.Git.Digest
	}
	return FilesOf(spec).Digest()
}

// SameRevision reports whether a stored revision is the one that Snapshot has made. Fetched files may have come from elsewhere.
func SameRevision(stored, snapshot v1alpha1.FunctionRevisionSpec) bool {
	if IsFetched(snapshot) {
		return SameFetched(stored, snapshot) && equality.Semantic.DeepEqual(stored.Settings, snapshot.Settings)
	}
	return equality.Semantic.DeepEqual(stored, snapshot)
}

// SameFetched reports whether a has the fetched files of b. The entrypoint counts, since an archive's root folder and the
// static check depend on it.
func SameFetched(a, b v1alpha1.FunctionRevisionSpec) bool {
	return IsFetched(a) && (a.Git == nil) == (b.Git == nil) && Digest(a) == Digest(b) && a.Language == b.Language && a.Entrypoint == b.Entrypoint
}

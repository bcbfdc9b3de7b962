package source_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

const hello = "def main():\n    return 'hello'\n"

type texts = map[string]v1alpha1.FileText

func appWith(code v1alpha1.Code) *v1alpha1.FunctionApp {
	return &v1alpha1.FunctionApp{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "hello"},
		Spec:       v1alpha1.FunctionAppSpec{Language: "Python", Code: code},
	}
}

func inConfigMap(items ...v1alpha1.KeyToPath) v1alpha1.Code {
	return v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "src", Items: items}}
}

func snapshot(t testing.TB, app *v1alpha1.FunctionApp, configMap *corev1.ConfigMap) *v1alpha1.FunctionRevision {
	t.Helper()
	revision, failure := source.Snapshot(app, configMap)
	NewWithT(t).Expect(failure).To(BeNil())
	return revision
}

func expectRefusal(t *testing.T, app *v1alpha1.FunctionApp, configMap *corev1.ConfigMap, reason, text string) {
	t.Helper()
	g := NewWithT(t)
	revision, failure := source.Snapshot(app, configMap)
	g.Expect(revision).To(BeNil(), "the app was accepted")
	g.Expect(failure.Describe()).To(ContainSubstring(text))
	g.Expect(failure.Reason).To(Equal(reason))
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// pinnedSettings has a hash that must never change, so test a new field elsewhere.
func pinnedSettings() v1alpha1.Settings {
	return v1alpha1.Settings{
		Version: "1.4.0", Entrypoint: "main.main", Timeout: "2s", MaxRequestBody: new(resource.MustParse("1Mi")),
		Env: []v1alpha1.EnvVar{
			{Name: "MODE", Value: "<fast>\b é"},
			{Name: "TOKEN", ValueFrom: &v1alpha1.EnvVarSource{
				SecretKeyRef: &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "api", Optional: true}, Key: "token"},
			}},
			{Name: "COLOUR", ValueFrom: &v1alpha1.EnvVarSource{
				ConfigMapKeyRef: &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "theme", Optional: true}, Key: "c"},
			}},
		},
		EnvFrom: []v1alpha1.EnvFromSource{
			{Prefix: "DB_", SecretRef: &v1alpha1.Reference{Name: "db"}},
			{ConfigMapRef: &v1alpha1.Reference{Name: "theme", Optional: true}},
		},
		Secrets:    []v1alpha1.ObjectName{"tls", "api"},
		ConfigMaps: []v1alpha1.ObjectName{"api"},
		Resources: &v1alpha1.Resources{
			Requests: corev1.ResourceList{"cpu": resource.MustParse("50m")},
			Limits:   corev1.ResourceList{"memory": resource.MustParse("256Mi")},
		},
	}
}

// A release that changed these values would roll out every app in every cluster.
func TestNamesAndDigestsNeverChange(t *testing.T) {
	g := NewWithT(t)
	plain := snapshot(t, appWith(v1alpha1.Code{Inline: hello}), nil)
	g.Expect(plain.Name).To(Equal("hello-8f22d781"))
	g.Expect(source.FilesOf(plain.Spec).Digest()).
		To(Equal("sha256:1d82276b05f5e00288e78ce401847630d05f4d0fab572c7486feadbaac85f3f0"))

	app := appWith(inConfigMap())
	app.Spec.Settings = pinnedSettings()
	full := snapshot(t, app, &corev1.ConfigMap{
		Data: map[string]string{"main.py": hello}, BinaryData: map[string][]byte{"logo.png": {0x89, 0}},
	})
	g.Expect(full.Name).To(Equal("hello-3da0803a"))
}

func TestRevisionBelongsToItsApp(t *testing.T) {
	g := NewWithT(t)
	revision := snapshot(t, appWith(v1alpha1.Code{Inline: hello}), nil)
	g.Expect(revision.Namespace).To(Equal("team-a"))
	g.Expect(revision.Labels).To(Equal(map[string]string{v1alpha1.AppLabel: "hello"}))
	g.Expect(revision.Spec).To(Equal(v1alpha1.FunctionRevisionSpec{App: "hello", Language: "python", Files: texts{"main.py": hello}}))
}

func TestSameFilesGiveTheSameRevisionWhereverTheyAreKept(t *testing.T) {
	g := NewWithT(t)
	want := snapshot(t, appWith(v1alpha1.Code{Inline: hello}), nil)
	g.Expect([]*v1alpha1.FunctionRevision{
		snapshot(t, appWith(v1alpha1.Code{Files: texts{"main.py": hello}}), nil),
		snapshot(t, appWith(v1alpha1.Code{Files: texts{"./main.py": hello}}), nil),
		snapshot(t, appWith(inConfigMap()), &corev1.ConfigMap{Data: map[string]string{"main.py": hello}}),
		snapshot(t, appWith(inConfigMap()), &corev1.ConfigMap{BinaryData: map[string][]byte{"main.py": []byte(hello)}}),
		snapshot(t, appWith(inConfigMap(v1alpha1.KeyToPath{Key: "a", Path: "main.py"})),
			&corev1.ConfigMap{Data: map[string]string{"a": hello, "unused": "x"}}),
	}).To(HaveEach(Equal(want)))
}

func TestOnlyWhatRunsMakesANewRevision(t *testing.T) {
	type spec = v1alpha1.FunctionAppSpec
	nameAfter := func(edit func(*spec)) string {
		app := appWith(v1alpha1.Code{Inline: hello})
		app.Spec.Settings = pinnedSettings()
		edit(&app.Spec)
		return snapshot(t, app, nil).Name
	}
	g, base := NewWithT(t), nameAfter(func(*spec) {})
	g.Expect([]string{
		nameAfter(func(s *spec) { s.Language = "PY" }),
		nameAfter(func(s *spec) { s.Env[0], s.Env[1] = s.Env[1], s.Env[0] }),
		nameAfter(func(s *spec) { s.Secrets[0], s.Secrets[1] = s.Secrets[1], s.Secrets[0] }),
		nameAfter(func(s *spec) { s.Resources.Requests["cpu"] = resource.MustParse("0.05") }),
		nameAfter(func(s *spec) { s.Route = &v1alpha1.Route{Path: "/other"} }),
	}).To(HaveEach(base))
	g.Expect([]string{
		nameAfter(func(s *spec) { s.Code.Inline += "\n" }),
		nameAfter(func(s *spec) { s.Code = v1alpha1.Code{Files: texts{"app.py": hello}} }),
		nameAfter(func(s *spec) { s.Version = "2" }),
		nameAfter(func(s *spec) { s.EnvFrom[0], s.EnvFrom[1] = s.EnvFrom[1], s.EnvFrom[0] }),
	}).NotTo(ContainElement(base))
}

func TestUnknownLanguageListsTheKnownOnes(t *testing.T) {
	app := appWith(v1alpha1.Code{Inline: hello})
	app.Spec.Language = "cobol"
	expectRefusal(t, app, nil, v1alpha1.ReasonUnknownLanguage, `"cobol" is not known; use one of: go, nodejs, `)
}

func TestMissingConfigMapOrKeyIsNamed(t *testing.T) {
	expectRefusal(t, appWith(inConfigMap()), nil, v1alpha1.ReasonReferenceNotFound, `ConfigMap "src"`)
	expectRefusal(t, appWith(inConfigMap(v1alpha1.KeyToPath{Key: "man.py", Path: "main.py"})),
		&corev1.ConfigMap{Data: map[string]string{"main.py": hello}},
		v1alpha1.ReasonReferenceNotFound, `no key "man.py", which code.configMapRef.items names; it has main.py`)
}

func TestPathsMustUnpackInsideThePackage(t *testing.T) {
	for name, text := range map[string]string{
		"../x.py":                "leaves the package",
		"a/../../x.py":           "leaves the package",
		"/x.py":                  "leaves the package",
		`lib\x.py`:               "backslash",
		"":                       "names no file",
		".":                      "names no file",
		"lib/":                   "names no file",
		"a\nb":                   "control character",
		"_functionapp_guard.py":  "kept for the operator",
		"./main.py":              "name the same file",
		"main.py/x.py":           "both a file and the folder",
		strings.Repeat("a", 254): "longer than 253",
	} {
		t.Run(fmt.Sprintf("%.20q", name), func(t *testing.T) {
			expectRefusal(t, appWith(v1alpha1.Code{Files: texts{"main.py": hello, name: "x"}}), nil, v1alpha1.ReasonInvalidSource, text)
			items := []v1alpha1.KeyToPath{{Key: "a", Path: "main.py"}, {Key: "a", Path: name}}
			expectRefusal(t, appWith(inConfigMap(items...)), nil, v1alpha1.ReasonInvalidSource, text)
		})
	}
}

func TestContentThatIsNotCodeIsRefused(t *testing.T) {
	many := source.Files{}
	for i := range source.MaxFiles + 1 {
		many[fmt.Sprint(i, ".py")] = []byte(hello)
	}
	for _, c := range []struct {
		text  string
		files source.Files
	}{
		{"the code is empty", nil},
		{"the code is empty", source.Files{"main.py": []byte("\ufeff \r\n")}},
		{"main.py: the file is saved as UTF-16", source.Files{"main.py": []byte("\xff\xfex\x00")}},
		{"main.py: the file is saved as UTF-16", source.Files{"main.py": []byte("p\x00a\x00s\x00s\x00\n\x00")}},
		{"main.py: the file holds binary data", source.Files{"main.py": noise(400)}},
		{"1025 KiB and the limit is 1024 KiB", source.Files{"main.py": bytes.Repeat([]byte("#"), source.MaxBytes+1)}},
		{"as JSON and the limit is 1440 KiB", source.Files{"page.html": bytes.Repeat([]byte("<"), 300_000)}},
		{"513 files and the limit is 512", many},
	} {
		t.Run(c.text, func(t *testing.T) {
			expectRefusal(t, appWith(inConfigMap()), &corev1.ConfigMap{BinaryData: c.files}, v1alpha1.ReasonInvalidSource, c.text)
		})
	}
}

func TestDataFilesMayBeEmptyOrBinary(t *testing.T) {
	files := source.Files{"main.py": []byte(hello), "__init__.py": {}, "logo.png": noise(400), "utf16.txt": {0xff, 0xfe, 'x', 0}}
	revision := snapshot(t, appWith(inConfigMap()), &corev1.ConfigMap{BinaryData: files})
	NewWithT(t).Expect(source.FilesOf(revision.Spec)).To(Equal(files))
}

func TestAFullConfigMapIsAccepted(t *testing.T) {
	files := source.Files{"main.py": []byte(hello), "data": noise(source.MaxBytes - len(hello))}
	revision := snapshot(t, appWith(inConfigMap()), &corev1.ConfigMap{BinaryData: files})
	NewWithT(t).Expect(source.FilesOf(revision.Spec).Digest()).To(Equal(files.Digest()))
}

func TestZipIsReproducibleAndReadable(t *testing.T) {
	g := NewWithT(t)
	files := source.Files{"main.py": []byte(hello), "lib/util.py": []byte("x = 1\r\n"), "é.txt": noise(99)}
	packed := files.Zip()
	g.Expect(maps.Clone(files).Zip()).To(Equal(packed))
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(archive.File).To(HaveLen(len(files)))
	for _, entry := range archive.File {
		g.Expect(entry.Mode()).To(Equal(fs.FileMode(0o644)))
		g.Expect(fs.ReadFile(archive, entry.Name)).To(Equal(files[entry.Name]))
	}
}

func TestSettingsThatCannotRunAreRefused(t *testing.T) {
	cpu := func(amount string) corev1.ResourceList { return corev1.ResourceList{"cpu": resource.MustParse(amount)} }
	for text, settings := range map[string]v1alpha1.Settings{
		"RESOURCE_VERSION_COUNT is already set by Fission": {Env: []v1alpha1.EnvVar{{Name: "RESOURCE_VERSION_COUNT"}}},
		"A is already set by an earlier entry":             {Env: []v1alpha1.EnvVar{{Name: "A"}, {Name: "A"}}},
		"requests.cpu is 2, above its limit of 500m":       {Resources: &v1alpha1.Resources{Requests: cpu("2"), Limits: cpu("500m")}},
		"requests.cpu is -1; it must not be negative":      {Resources: &v1alpha1.Resources{Requests: cpu("-1")}},
		"limits.cpu is -1; it must not be negative":        {Resources: &v1alpha1.Resources{Limits: cpu("-1")}},
		"every build is given the variable SRC_PKG":        {Build: &v1alpha1.Build{Env: []v1alpha1.EnvVar{{Name: "SRC_PKG"}}}},
		"drops a variable named a.b":                       {Build: &v1alpha1.Build{Env: []v1alpha1.EnvVar{{Name: "a.b"}}}},
		"build.resources.limits.cpu is -1":                 {Build: &v1alpha1.Build{Resources: &v1alpha1.Resources{Limits: cpu("-1")}}},
		`"fission-internal-auth" holds`: {Build: &v1alpha1.Build{Env: []v1alpha1.EnvVar{{Name: "A", ValueFrom: &v1alpha1.EnvVarSource{
			SecretKeyRef: &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "fission-internal-auth"}, Key: "secret"},
		}}}}},
		"Fission's own keys": {Secrets: []v1alpha1.ObjectName{"fission-internal-auth-keys"}},
	} {
		t.Run(text, func(t *testing.T) {
			app := appWith(inConfigMap())
			app.Spec.Language, app.Spec.Settings = "node", settings
			expectRefusal(t, app, nil, v1alpha1.ReasonInvalidSettings, text)
		})
	}
}

func TestReferencesAreListedOnceAndOptionalOnlyIfEveryUseIs(t *testing.T) {
	NewWithT(t).Expect(source.References(pinnedSettings())).To(Equal([]source.Reference{
		{Object: source.Object{Name: "api"}},
		{Object: source.Object{Name: "theme"}, Optional: true},
		{Object: source.Object{Secret: true, Name: "api"}},
		{Object: source.Object{Secret: true, Name: "db"}},
		{Object: source.Object{Secret: true, Name: "tls"}},
	}))
}

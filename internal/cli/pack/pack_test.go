package pack

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language/catalogue"
)

type tree map[string]string

const python = "def main():\n    return 'héllo'\n"

// programs has a folder in each language.
var programs = map[string]tree{
	"python": {"main.py": python, "requirements.txt": "flask\nrequests\n", "static/app.js": "alert(1)\n", "package.json": "{}\n"},
	"nodejs": {"index.js": "module.exports = async () => ({\n  body: 'hello',\n});\n", "release.py": "print(1)\n"},
	"go":     {"hello.go": "package main\n\nimport \"net/http\"\n\nfunc Handler(w http.ResponseWriter, r *http.Request) {\n\tw.Write(nil)\n}\n", "go.mod": "module hello\n", "gen.py": "\n"},
	"ruby":   {"main.rb": "def handler(context)\n  'hello'\nend\n"},
	"php":    {"main.php": "<?php\nfunction handler($context) {\n  echo 'hello';\n}\n"},
	"perl":   {"main.pl": "sub {\n  return 'hello';\n};\n"},
}

func (files tree) write(t testing.TB) string {
	folder := filepath.Join(t.TempDir(), "My App")
	NewWithT(t).Expect(os.Mkdir(folder, 0o755)).To(Succeed())
	for name, content := range files {
		name = filepath.Join(folder, name)
		NewWithT(t).Expect(os.MkdirAll(filepath.Dir(name), 0o755)).To(Succeed())
		NewWithT(t).Expect(os.WriteFile(name, []byte(content), 0o644)).To(Succeed())
	}
	return folder
}

// applied is what the operator would make of the manifest, read with kubectl's parser.
type applied struct {
	v1alpha1.FunctionApp
	revision string
	files    tree
	notes    []string
}

func packFolder(t *testing.T, folder string, options Options) (a applied) {
	t.Helper()
	g := NewWithT(t)
	packed, notes, err := Pack(t.Context(), folder, options)
	g.Expect(err).NotTo(HaveOccurred())
	documents := bytes.Split(packed.YAML, []byte("\n---\n"))
	var configMap corev1.ConfigMap
	if len(documents) > 1 {
		g.Expect(yaml.UnmarshalStrict(append(documents[0], '\n'), &configMap)).To(Succeed())
	}
	g.Expect(yaml.UnmarshalStrict(documents[len(documents)-1], &a.FunctionApp)).To(Succeed())
	revision, failure := source.Snapshot(&a.FunctionApp, &configMap)
	g.Expect(failure).To(BeNil())
	a.revision, a.files, a.notes = revision.Name, tree{}, notes
	for name, content := range source.FilesOf(revision.Spec) {
		a.files[name] = string(content)
	}
	return a
}

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestEachLanguageIsRecognisedAndMakesOneRevisionHoweverItIsSaved(t *testing.T) {
	for _, name := range catalogue.Names() {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			lang, _ := catalogue.Find(name)
			clean := packFolder(t, programs[name].write(t), Options{})
			g.Expect(clean).To(And(HaveField("Name", "my-app"), HaveField("Spec.Language", name)))
			g.Expect(clean.files).To(Equal(programs[name]))
			for _, save := range []func(string) string{withCRLF, inUTF16, strings.NewReplacer("\n", "\r").Replace, func(text string) string { return "\ufeff" + withCRLF(text) }} {
				saved := maps.Clone(programs[name])
				for file, text := range saved {
					if isSource(lang, file) || isManifest(lang, file) {
						saved[file] = save(text)
					}
				}
				g.Expect(packFolder(t, saved.write(t), Options{}).revision).To(Equal(clean.revision))
			}
		})
	}
}

func TestDataKeepsEveryByte(t *testing.T) {
	g := NewWithT(t)
	files := tree{"main.py": python, "data/a b.csv": "\ufeffa;b\r\n", "data/a_b.csv": "", "on": "yes", "data/日本.txt": "\n  x\u0085\x7f"}
	g.Expect(packFolder(t, files.write(t), Options{})).To(HaveField("Spec.Code.Files", HaveLen(5)))
	files["img/logo.png"], files["latin1.txt"], files["wide.txt"] = "\x89PNG\r\n\x00", "caf\xe9\r\n", inUTF16("a\r\n")
	first := packFolder(t, files.write(t), Options{})
	g.Expect(first.files).To(Equal(files))

	files["img/logo.png"] += "\x01"
	g.Expect(packFolder(t, files.write(t), Options{}).Spec.Code.ConfigMapRef.Name).NotTo(Equal(first.Spec.Code.ConfigMapRef.Name))
}

func TestOptionsAreLaidOverTheSettingsFile(t *testing.T) {
	const settings = "metadata: {name: shop, namespace: a}\nspec:\n  timeout: 5s\n  version: old\n  env: [{name: A, value: a}, {name: B, value: b}]\n  code: {inline: old}\n"
	folder := tree{"main.py": python, "FunctionApp.yml": inUTF16(withCRLF(settings)), ".gitignore": "*.yml"}.write(t)
	app := packFolder(t, folder, Options{Namespace: "b", Version: "1.10", Language: "Python-ML", Env: []string{"A=x=1,2", "C=no"}})
	NewWithT(t).Expect(app).To(And(HaveField("Name", "shop"), HaveField("Namespace", "b")))
	NewWithT(t).Expect(app.Spec).To(Equal(v1alpha1.FunctionAppSpec{
		Language: "Python-ML", Code: v1alpha1.Code{Files: map[string]v1alpha1.FileText{"main.py": python}},
		Settings: v1alpha1.Settings{
			Version: "1.10", Timeout: "5s", Env: []v1alpha1.EnvVar{{Name: "B", Value: "b"}, {Name: "A", Value: "x=1,2"}, {Name: "C", Value: "no"}},
		},
	}))
}

func TestSettingsFromKubectlGetBringNoOldCodeAndNoRequest(t *testing.T) {
	const settings = `metadata:
  resourceVersion: "7"
  annotations: {team: a, functionapp.dev/rollback: shop-1/x, kubectl.kubernetes.io/last-applied-configuration: old code}
status: {phase: Ready}`
	app := packFolder(t, tree{"main.py": python, SettingsFile: settings}.write(t), Options{})
	NewWithT(t).Expect(app).To(And(
		HaveField("Annotations", Equal(map[string]string{"team": "a"})), HaveField("ResourceVersion", BeEmpty()), HaveField("Status", BeZero())))
}

func TestTheManualsSettingsFileIsValid(t *testing.T) {
	page, err := os.ReadFile("../../../docs/cli.md")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	settings := regexp.MustCompile("(?s)```yaml\n(spec:.*?)```").FindSubmatch(page)[1]
	NewWithT(t).Expect(packFolder(t, tree{"main.py": python, SettingsFile: string(settings)}.write(t), Options{}).Spec.Canary).NotTo(BeNil())
}

func TestRefusalsNameTheCause(t *testing.T) {
	crowded := tree{}
	for i := range source.MaxFiles + 1 {
		crowded[fmt.Sprint("lib/", i, ".py")] = ""
	}
	for want, files := range map[string]tree{
		"no source file in any of":             {"README.md": "#"},
		"could be nodejs or python":            {"main.py": python, "main.js": ""},
		"SyntaxError: main.py:1":               {"main.py": "def main(:\n"},
		"largest files are model.bin (1025":    {"main.py": python, "model.bin": strings.Repeat("x", source.MaxBytes+1)},
		"more than 512 files":                  crowded,
		"timeuot":                              {"main.py": python, SettingsFile: "spec: {timeuot: 5s}"},
		"functionapp.yaml:3: duplicate key":    {"main.py": python, SettingsFile: "spec:\n  timeout: 5s\n  timeout: 6s\n"},
		"must hold one FunctionApp":            {"main.py": python, SettingsFile: "timeout=5s\n"},
		`kind is "functionapp"`:                {"main.py": python, SettingsFile: "kind: functionapp"},
		"spec must be a mapping":               {"main.py": python, SettingsFile: "spec: [a]"},
		"metadata.name must be a string":       {"main.py": python, SettingsFile: "metadata: {name: 404}"},
		`language "cobol" is not known`:        {"main.py": python, SettingsFile: "spec: {language: cobol}"},
		"is kept for the operator's own files": {"main.py": python, "_functionapp.json": "{}"},
	} {
		_, _, err := Pack(t.Context(), files.write(t), Options{})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestNotesExplainWhatAnErrorCannot(t *testing.T) {
	_, notes, err := Pack(t.Context(), tree{"a.py": python, "b.py": python, "app.py": python, ".gitignore": "app.*"}.write(t), Options{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("there is no main.py")))
	NewWithT(t).Expect(notes).To(HaveExactElements("Left out by .gitignore: app.py"))
}

func TestAWholeAppGetsEveryPathBelowItsRoute(t *testing.T) {
	examples, _ := filepath.Glob("../../../examples/services/*/*")
	NewWithT(t).Expect(examples).NotTo(BeEmpty())
	for _, file := range examples {
		folder := filepath.Dir(file)
		route := packFolder(t, folder, Options{}).Spec.Route
		whole := filepath.Base(folder) != "webhook"
		NewWithT(t).Expect(route.Prefix != nil && route.StripPrefix != nil).To(Equal(whole), folder)
	}

	g, flask := NewWithT(t), "import flask\napp = flask.Flask('a')\n"
	chosen := packFolder(t, tree{"app.py": flask, SettingsFile: "spec: {route: {prefix: false}}"}.write(t), Options{})
	g.Expect(*chosen.Spec.Route.Prefix).To(BeFalse())
	g.Expect(chosen.notes).To(ContainElement(ContainSubstring("its route reaches only")))
	image := packFolder(t, tree{SettingsFile: "spec: {runtime: {image: shop}, server: {command: [shop]}}"}.write(t), Options{})
	g.Expect(image.Spec).To(And(HaveField("Code", BeZero()), HaveField("Route.Prefix", HaveValue(BeTrue()))))
	g.Expect(packFolder(t, tree{"index.ts": "export default (): string => 'hi'"}.write(t), Options{}).Spec).
		To(And(HaveField("Language", "nodejs"), HaveField("Route", BeNil())))
}

func TestALinkIsFollowedOnlyToAFileWithinTheFolder(t *testing.T) {
	g, folder := NewWithT(t), tree{"lib/real.py": python, "../outside.txt": "outside"}.write(t)
	g.Expect(os.Symlink("lib/real.py", filepath.Join(folder, "main.py"))).To(Succeed())
	g.Expect(os.Symlink("../elsewhere", filepath.Join(folder, "node_modules"))).To(Succeed())
	g.Expect(packFolder(t, folder, Options{}).files).To(Equal(tree{"main.py": python, "lib/real.py": python}))
	for _, target := range []string{"../outside.txt", ".", "missing"} {
		link := filepath.Join(folder, "link")
		g.Expect(os.Symlink(target, link)).To(Succeed())
		_, _, err := Pack(t.Context(), folder, Options{})
		g.Expect(err).To(MatchError(ContainSubstring("link is a link, but not to a file within the folder")))
		g.Expect(os.Remove(link)).To(Succeed())
	}
}

func FuzzTextSurvivesYAML(f *testing.F) {
	for _, text := range []string{
		"", "\n", "a\n\n\n", "a\n\tb", " a\nb", "a \nb", "a\n  \n", "a\n---\nb\n...\n", "#\n", "a\r\nb", "\ufeffa\n", "a\u2028b\n", "a\u00a0\n", "😀\n",
		"null", "True", "Off", "1e3", "0x1F", "1_000", "12:30", "2024-01-02", ".inf", "~", "<<", "=", "_", "_1", strings.Repeat("word  ", 300),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !source.IsText([]byte(text)) {
			t.Skip()
		}
		object := map[string]any{"files": map[string]any{"a": text, "z": text}, "list": []any{text}}
		written, err := toYAML(&unstructured.Unstructured{Object: object})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		var read map[string]any
		NewWithT(t).Expect(yaml.Unmarshal(written, &read)).To(Succeed(), "%s", written)
		NewWithT(t).Expect(read).To(Equal(object), "%s", written)
	})
}

func names(files tree) []string { return slices.Sorted(maps.Keys(files)) }

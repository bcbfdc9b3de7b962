package manifest_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/manifest"
)

const hello = `apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello
spec:
  language: python
  code:
    inline: |
      def main():
          return "hello"
`

const fromConfigMap = `apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata: {name: hello}
spec:
  language: python
  code:
    configMapRef:
      name: src
      items: [{key: source.txt, path: main.py}]
`

const brokenConfigMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: src, namespace: team}
data:
  source.txt: |
    import os
    def main()
`

func edited(old, replacement string) string { return strings.Replace(hello, old, replacement, 1) }

// findings validates files named a, b and so on.
func findings(t *testing.T, contents ...string) []string {
	var files []manifest.File
	for i, content := range contents {
		files = append(files, manifest.File{Name: string(rune('a' + i)), Content: []byte(content)})
	}
	var lines []string
	for _, finding := range manifest.Validate(t.Context(), files, "team").Findings {
		lines = append(lines, finding.String())
	}
	return lines
}

func TestEachMistakeIsNamedAtItsLine(t *testing.T) {
	const header = "apiVersion: functionapp.dev/v1alpha1\nmetadata: {name: x}\n"
	for _, c := range []struct {
		content string
		line    int
		text    string
	}{
		{edited("main():", "main()"), 9, "FunctionApp hello: SyntaxError: main.py:1: expected ':': def main()"},
		{edited("inline: |", "files:\n     lib.v2/x.txt: a\n     app.v2.py: |\n      )"), 11, "app.v2.py:1: unmatched"},
		{edited("python", "cobol"), 6, "UnknownLanguage"},
		{hello + "  entrypoint: app.main\n", 11, "there is no app.py"},
		{hello + "  timout: 2s\n", 11, `unknown field "spec.timout"`},
		{edited("  name: hello", "  name: hello\n  lables: {}"), 5, `unknown field "metadata.lables"`},
		{hello + "  language: python\n", 11, `duplicate key "language", first set on line 6`},
		{hello + "  version: 1.4\n", 11, "put the value in quotes"},
		{hello + "  env:\n  - {name: A, value: no}\n", 12, "spec.env[0].value"},
		{hello + "  env:\n  - name: A\n  - name: A\n", 13, "Duplicate value"},
		{hello + "  timeout: 2h\n", 11, "must be from 100ms to 1h"},
		{hello + "  canary: {}\n", 11, "set exactly one of weight and steps"},
		{edited("  language: python\n", ""), 5, "spec.language: Required value"},
		{edited("name: hello", "name: a.b"), 1, "the name must be a DNS label"},
		{edited("  name: hello", "  labels: {}"), 3, "name or generateName is required"},
		{edited("v1alpha1", "v1"), 1, "use functionapp.dev/v1alpha1"},
		{edited("functionapp.dev/", ""), 1, "use functionapp.dev/v1alpha1"},
		{edited("FunctionApp", "Functionapp"), 2, "use one of: FunctionApp,"},
		{hello + "---\na:\n\tb: 1\n", 13, "spaces, not tabs"},
		{"```yaml\n" + hello + "```\n", 1, "remove the Markdown fence"},
		{edited("apiVersion: ", "apiVersion:\u00a0"), 2, "line 1 holds a non-breaking space"},
		{"# c\n---\nkind: Other\n--- # next\n" + hello + "  timout: 2s\n", 15, "unknown field"},
		{"kind: List\nitems:\n- {kind: Other}\n- " + strings.ReplaceAll(edited("python", "cobol"), "\n", "\n  "), 9, "UnknownLanguage"},
		{header + "kind: FunctionTenant\nspec:\n  deletionPolicy: Keep\n", 5, "Unsupported value"},
		{header + "kind: NamespaceCleanupPolicy\nspec:\n  expiry: {after: 1h}\n  match: {}\n", 6, "spec.match"},
	} {
		t.Run(c.text, func(t *testing.T) {
			NewWithT(t).Expect(findings(t, c.content)).To(ConsistOf(And(HavePrefix("a:%d: error: ", c.line), ContainSubstring(c.text))))
		})
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	g := NewWithT(t)
	for _, clean := range []string{hello, "---\n" + hello + "---\n" + edited("hello", "other") + "  entrypoint: nope\n"} {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		g.Expect(err).NotTo(HaveOccurred())
		for _, saved := range []string{windows, "\ufeff" + windows, utf16, strings.TrimSpace(clean)} {
			g.Expect(findings(t, saved)).To(Equal(findings(t, clean)))
		}
	}
	asJSON, err := yaml.YAMLToJSON([]byte(edited("python", "cobol")))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(findings(t, strings.Replace(string(asJSON), "/", `\/`, 1))).To(ConsistOf(ContainSubstring("UnknownLanguage")))
}

func TestWhatTheAPIServerTakesIsValid(t *testing.T) {
	for _, content := range []string{
		edited("name: hello", "generateName: hello-"),
		hello + "  route:\nstatus: {phase: 7}\n",
		hello + "  resources:\n    requests: &r {cpu: 1, memory: 1Gi}\n    limits: {<<: *r, cpu: 2}\n",
		strings.Replace(edited("main():", "main("), "name: hello", "name: a\n  annotations: {functionapp.dev/skip-static-check: 'true'}", 1),
		"apiVersion: web.example.com/v1\nkind: FunctionApp\n---\n- a list\n---\n",
	} {
		NewWithT(t).Expect(findings(t, content)).To(BeEmpty())
	}
}

func TestCodeInAConfigMapOfTheSameInputIsChecked(t *testing.T) {
	g := NewWithT(t)
	g.Expect(findings(t, fromConfigMap, brokenConfigMap)).To(ConsistOf(HavePrefix("b:7: error: ConfigMap src: SyntaxError: main.py:2:")))
	g.Expect(findings(t, fromConfigMap, strings.Replace(brokenConfigMap, "main()", "main(): pass", 1))).To(BeEmpty())
	g.Expect(findings(t, fromConfigMap, strings.Replace(brokenConfigMap, "source.txt", "other", 1))).
		To(ConsistOf(HavePrefix("a:9: error: FunctionApp hello: ReferenceNotFound")))
	g.Expect(findings(t, fromConfigMap, strings.Replace(brokenConfigMap, "team", "elsewhere", 1))).
		To(ConsistOf(HavePrefix("a:7: warning: FunctionApp hello: the code was not checked")))
}

func TestTwoObjectsOfOneNameEarnAWarning(t *testing.T) {
	NewWithT(t).Expect(findings(t, hello, hello)).To(ConsistOf(HavePrefix("b:4: warning: FunctionApp hello: a:1 has the same name")))
}

// embedded finds the YAML blocks of a page, and the manifests that its shell examples pipe to kubectl.
var embedded = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```|<<'?EOF'?\n(.*?)^EOF")

func TestSamplesAndDocumentedManifestsAreValid(t *testing.T) {
	g, root := NewWithT(t), os.DirFS("../../..")
	var checked int
	pages, err := fs.Glob(root, "*.md")
	g.Expect(err).NotTo(HaveOccurred())
	for _, top := range append(pages, "docs", "config/samples") {
		g.Expect(fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(name) != ".md" && filepath.Ext(name) != ".yaml" {
				return err
			}
			content, err := fs.ReadFile(root, name)
			files := []manifest.File{{Name: name, Content: content}}
			if filepath.Ext(name) == ".md" {
				files = nil
				for i, block := range embedded.FindAllStringSubmatch(string(content), -1) {
					files = append(files, manifest.File{Name: fmt.Sprint(name, " block ", i+1), Content: []byte(whole(block[1] + block[2]))})
				}
			}
			result := manifest.Validate(t.Context(), files, "default")
			checked += result.Checked
			for _, finding := range result.Findings {
				if !finding.Warning {
					t.Error(finding)
				}
			}
			return err
		})).To(Succeed())
	}
	g.Expect(checked).To(BeNumerically(">=", 4))
}

// whole supplies the apiVersion that a page may leave out.
func whole(block string) string {
	if strings.HasPrefix(block, "kind: Function") || strings.HasPrefix(block, "kind: NamespaceCleanupPolicy") {
		return "apiVersion: functionapp.dev/v1alpha1\n" + block
	}
	return inApp(block)
}

// inApp makes an app of a block that shows only some fields of one's spec.
func inApp(block string) string {
	var shown, app map[string]any
	if yaml.Unmarshal([]byte(block), &shown) != nil || yaml.Unmarshal([]byte(hello), &app) != nil {
		return block
	}
	isOfSpec := func(name string) bool {
		return yaml.UnmarshalStrict([]byte(name+": null"), &v1alpha1.FunctionAppSpec{}) == nil
	}
	if shown["kind"] != nil || !slices.ContainsFunc(slices.Collect(maps.Keys(shown)), isOfSpec) {
		return block
	}
	maps.Copy(app["spec"].(map[string]any), shown)
	// The fields may be meant for other code than hello's.
	app["metadata"].(map[string]any)["annotations"] = map[string]string{v1alpha1.SkipStaticCheckAnnotation: "true"}
	text, _ := yaml.Marshal(app)
	return string(text)
}

func FuzzEveryFindingHasALineAndAMessage(f *testing.F) {
	for _, content := range []string{hello, hello + "  env: [{name: A}]\n", fromConfigMap + "---\n" + brokenConfigMap, "kind: List\nitems: [1, {}]"} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, line := range findings(t, content) {
			NewWithT(t).Expect(line).To(MatchRegexp(`(?s)^a:[1-9]\d*: (error|warning): .`))
		}
	})
}

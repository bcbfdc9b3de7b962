package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

var smallRepository = map[string]string{
	"go.mod":     "module functionapp.dev/operator\ngo 1.26\n",
	acceptedFile: "# Nothing.\n",
	crdFolder + "/app.yaml": `spec: {names: {kind: App}, versions: [{name: v1, served: true,
  schema: {openAPIV3Schema: {properties: {size: {maximum: 9}, colour: {}}}}}]}`,
	"api/v1/types.go": "package v1\nconst Ready = `Ready`\ntype Spec struct { Size int }\nfunc Parse() {}",
	"test/testkit/kit.go": `package testkit
import "functionapp.dev/operator/internal/manager"
type Options = manager.Options`,
	"test/testkit/internal/kube/kube.go": "package kube\nfunc Private() {}",
	"internal/manager/options.go": `package manager
type Options struct { Settings; Hosts Allowed }
type Settings struct { Workers int }
type Allowed []string
func (*Allowed) Set() {}
func Private() {}`,
}

// treeWith writes smallRepository, with replacements given as pairs.
func treeWith(t *testing.T, replacements ...string) string {
	files := fstest.MapFS{}
	for name, content := range smallRepository {
		files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(replacements...).Replace(content))}
	}
	folder := t.TempDir()
	NewWithT(t).Expect(os.CopyFS(folder, files)).To(Succeed())
	return folder
}

func TestAdditionsAndInternalChangesPass(t *testing.T) {
	t.Parallel()
	NewWithT(t).Expect(check(treeWith(t), treeWith(t,
		"colour: {}", "colour: {}, shape: {}", "maximum: 9", "maximum: 10",
		"Size int", "Size int; Tags []string", "func Parse() {}", "func Parse() {}\nfunc Format() {}",
		"Workers int", "Workers, Spares int", "Private", "Renamed", "Settings", "Tuning", "Allowed", "Listed",
	))).To(Succeed())
}

func TestEveryBreakIsNamed(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	err := check(treeWith(t), treeWith(t,
		"colour: {}}", "shape: {}}, required: [shape]", "maximum: 9", "maximum: 8",
		"func Parse() {}", "", "Size int", "", "`Ready`", "`Done`",
		"Workers int", "Workers string", "func (*Allowed) Set() {}", "",
	))
	g.Expect(err).To(HaveOccurred())
	g.Expect(strings.Split(strings.Split(err.Error(), "\n\n")[1], "\n")).To(ConsistOf(
		"v1 App.colour: removed",
		"v1 App.shape: now required",
		"v1 App.size: maximum lowered to 8",
		"api/v1: Parse: removed",
		"api/v1: Spec.Size: removed",
		`api/v1: Ready: value changed from "Ready" to "Done"`,
		"test/testkit: Options.Workers: changed from int to string",
		"test/testkit: Options.Hosts.Set: removed",
	))
}

func TestAnAcceptedLineExcusesItsBreakAlone(t *testing.T) {
	g := NewWithT(t)
	const accepted = "# Nobody set it.\r\na: removed\r\n"
	g.Expect(checkAccepted([]string{"a: removed"}, accepted)).To(Succeed())
	g.Expect(checkAccepted([]string{"a: removed", "b: removed"}, accepted)).To(MatchError(ContainSubstring(":\n\nb: removed\n\n")))
	g.Expect(checkAccepted(nil, accepted)).To(MatchError(HaveSuffix("remove them:\n\na: removed")))
}

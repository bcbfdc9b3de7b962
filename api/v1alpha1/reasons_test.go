package v1alpha1

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	// A reason is a constant with such a name, or a literal in a warning event.
	declaredReason = regexp.MustCompile(`(?m)(?:^\s*(?:const )?[Rr]eason[A-Z]\w* += |\bwarning\(|EventTypeWarning, )"([A-Z]\w+)"`)
	rowWithCure    = regexp.MustCompile("(?m)^\\| (`[^|]+) \\| [^|\n]*\\w.*\\|$")
)

func TestEveryReasonHasItsLineInTheManual(t *testing.T) {
	root := os.DirFS("../..")
	page, err := fs.ReadFile(root, "docs/status.md")
	if err != nil {
		t.Fatal(err)
	}
	var explained []byte
	for _, row := range rowWithCure.FindAllSubmatch(page, -1) {
		explained = append(explained, row[1]...)
	}

	var found int
	for _, top := range []string{"api", "internal"} {
		err := fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, reason := range declaredReason.FindAllSubmatch(source, -1) {
				if found++; !strings.Contains(string(explained), "`"+string(reason[1])+"`") {
					t.Errorf("docs/status.md has no row for %s, a reason in %s", reason[1], name)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if found < 50 {
		t.Errorf("found only %d reasons; are they declared in a new way?", found)
	}
}

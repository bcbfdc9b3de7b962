package golang_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/language/golang"
)

const (
	valid  = "package main\nfunc Handler() {}\nvar Mux, other int\nconst Limit = 1\nfunc (T) Method() {}\n"
	broken = "package main\n//line other.go:100\nfunc f( {\n"
)

func TestSyntaxErrorFailsOnlyAFileThatIsBuilt(t *testing.T) {
	g := NewWithT(t)
	failure := golang.Check(map[string][]byte{"main.go": []byte(valid), "util.go": []byte(broken)}, "Handler").Failure
	g.Expect(failure.Describe()).To(MatchRegexp(`^util.go:3: expected .*: func f\( \{$`))

	findings := golang.Check(map[string][]byte{
		"main.go": []byte(valid), "a_test.go": []byte(broken), "a_windows.go": []byte(broken), "_a.go": []byte(broken),
		"testdata/a.go": []byte(broken), "gen.go": []byte("//go:build ignore\n\n" + broken),
	}, "Handler")
	g.Expect(findings.Failure).To(BeNil())
	g.Expect(findings.Doubts).To(HaveLen(5))
}

func TestEntrypointIsAnExportedFunctionOrVariable(t *testing.T) {
	g, files := NewWithT(t), map[string][]byte{"main.go": []byte(valid)}
	for _, name := range []string{"", "Handler", "Mux"} {
		g.Expect(golang.Check(files, name)).To(BeZero(), name)
	}
	for _, name := range []string{"other", "Limit", "Method"} {
		g.Expect(golang.Check(files, name).Failure.Message).To(HaveSuffix("the top folder has Handler, Mux"), name)
	}
}

func TestTheTopFolderMustBeAPluginWithAnExport(t *testing.T) {
	g := NewWithT(t)
	for code, want := range map[string]string{
		"package hello\nfunc Handler() {}": "write package main in place of package hello",
		"package main\nfunc handler() {}":  "write func Handler(",
	} {
		failure := golang.Check(map[string][]byte{"main.go": []byte(code)}, "").Failure
		g.Expect(failure).To(And(HaveField("Reason", "EntrypointNotFound"), HaveField("Message", ContainSubstring(want))))
	}
}

package corpus

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/golang"
	"functionapp.dev/operator/internal/language/nodejs"
	"functionapp.dev/operator/internal/language/python"
)

// subject is a static check, the compiler that it must agree with, and where to find code.
type subject struct {
	name       string
	extensions []string
	check      language.Check
	// judge gives each file the line of its syntax error: 0 for none, -1 for one on an unknown line.
	judge func(t *testing.T, paths []string) []int
	root  func(t testing.TB) string
}

var (
	pythonSubject = subject{
		name: "python", extensions: python.Language().Extensions, check: python.Language().Check,
		judge: script("python3", "testdata/judge.py"),
		root: func(t testing.TB) string {
			return output(t, nil, "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
		},
	}
	nodeSubject = subject{
		name: "nodejs", extensions: nodejs.Language().Extensions, check: nodejs.Language().Check,
		judge: script("node", "--experimental-vm-modules", "--no-warnings", "testdata/judge.cjs"),
		root:  func(testing.TB) string { return *nodeModules },
	}
	goSubject = subject{
		name: "go", extensions: []string{".go"}, check: golang.Check, judge: goCompiler,
		root: func(t testing.TB) string { return filepath.Join(output(t, nil, "go", "env", "GOROOT"), "src") },
	}
	subjects = []subject{pythonSubject, nodeSubject, goSubject}
)

func output(t testing.TB, input []string, name string, arguments ...string) string {
	command := exec.Command(name, arguments...)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(input, "\n")), os.Stderr
	out, err := command.Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "`make test` puts the interpreters on PATH")
	return strings.TrimSpace(string(out))
}

func script(name string, arguments ...string) func(*testing.T, []string) []int {
	return func(t *testing.T, paths []string) []int {
		var lines []int
		for field := range strings.FieldsSeq(output(t, paths, name, arguments...)) {
			line, err := strconv.Atoi(field)
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			lines = append(lines, line)
		}
		return lines
	}
}

// otherErrorsOfForm are those that do not keep the compiler from checking types.
var otherErrorsOfForm = regexp.MustCompile(`rune literal|newline in string|not terminated|invalid character|` +
	`at most two iteration variables|index required|empty type argument`)

// goCompiler asks the compiler's own parser, which is not go/parser. The compiler
// checks types only if every file parses, so a second file with a type error shows whether it got that far.
func goCompiler(t *testing.T, paths []string) []int {
	dir := t.TempDir()
	witness := filepath.Join(dir, "witness.go")
	NewWithT(t).Expect(os.WriteFile(witness, []byte("package witness\nvar _ int = ``\n"), 0o600)).To(Succeed())
	compiler := output(t, nil, "go", "tool", "-n", "compile")
	lines := make([]int, len(paths))
	for i, path := range paths {
		out, _ := exec.Command(compiler, "-e", "-p", "p", "-o", filepath.Join(dir, "out"), path, witness).CombinedOutput()
		if !bytes.Contains(out, []byte("witness.go")) || otherErrorsOfForm.Match(out) {
			lines[i] = -1
		}
	}
	return lines
}

// sample is a file's content, and where it came from.
type sample struct {
	origin, extension string
	content           []byte
}

// judged gives the compiler's verdict on each sample.
func (s subject) judged(t *testing.T, samples []sample) []int {
	g, dir := NewWithT(t), t.TempDir()
	paths := make([]string, len(samples))
	for i, each := range samples {
		paths[i] = filepath.Join(dir, fmt.Sprint(i, each.extension))
		g.Expect(os.WriteFile(paths[i], each.content, 0o600)).To(Succeed())
	}
	lines := s.judge(t, paths)
	g.Expect(lines).To(HaveLen(len(samples)))
	g.Expect(os.RemoveAll(dir)).To(Succeed())
	return lines
}

// refusal is the static check's verdict. Its zero value accepts.
type refusal struct {
	line    int
	message string
}

// checked gives the static check's verdict on each sample. Small batches stay far from the parser's deadline on a busy machine.
func (s subject) checked(t *testing.T, samples []sample) []refusal {
	refusals := make([]refusal, len(samples))
	for next := 0; next < len(samples); {
		files, index, size := map[string][]byte{}, map[string]int{}, 0
		for ; next < len(samples) && len(files) < 20 && size < 100<<10; next++ {
			name := fmt.Sprint("lib/", next, samples[next].extension)
			files[name], index[name] = samples[next].content, next
			size += len(samples[next].content)
		}
		findings := s.check(files, "")
		NewWithT(t).Expect(findings.Unfinished).NotTo(HaveOccurred(), "near %s", samples[next-1].origin)
		for _, doubt := range findings.Doubts {
			refusals[index[doubt.File]] = refusal{int(doubt.Line), doubt.Message}
		}
	}
	return refusals
}

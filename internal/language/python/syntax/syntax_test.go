package syntax_test

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/language/python/syntax"
)

// valid holds corners of the grammar that ordinary code seldom reaches.
var valid = []string{
	"", "# only a comment", "\ufeffx = 1\r\ny = 2\r", "if x:\n\ty\n\tz", "if x:\n  y\n \n\f\n # c\n  z", "x = 1 + \\\n 2", "\\\nx",
	"x = 1; y = 2;", "é = π = ℘ = a·b = 1", "# coding: latin-1\nx = '\xe9'", "x = 1 # \xe9",
	"0, 00, 0_0, 1_000, 0x_fF, 0o17, 0b1, 1., .5, 1e-3, 1_0.0_1e1_0j, 012.5, 012j, 09e1, 1..real, 1if x else 2, 0x1for x",
	`r'\'' R"\x" u'\d' '\N{BULLET}\u00e9\U0001f600\x00\777'`, `b'\u' rb'\x' Br""`, "'a\\\nb'", "'''a'\n''b'''",
	`f"{x!r:>{w}.{p}} {{}} {x=} {x = !s:^5} {x!=y} {x:=5} {(y:=1)} {a[1:2]} {(lambda: 1)()} { {1: 2}[1] } {*a,}"`,
	`f"{"same"} {f"{f"{1}"}"} {'\n'} \N{BULLET} \{x} {x:%H:%M'} {x:}" rf"\N{x}\{{"`, "f'{x # note }\n}'", `f"{x:{y}{z}\n}"`,
	"match = case = type = _ = 1\nmatch(x)\nmatch[x]: int\nmatch.x\nmatch * y\ntype(x)\nprint\nprint >> f, x",
	"match x, *y:\n case 1 | -2 | 1+2j | 'a' 'b' | None as z if z: pass\n case [a, *_] | (a, *_): pass\n case a, *b,: pass\n" +
		" case {'k': v, a.b: _, **r}: pass\n case C(1, k=D.e()): pass\n case (): pass\n case _: pass",
	"type A[T: int = str, *Ts = *tuple[int], **P = [int]] = list[T]\nclass C[T](B, *a, m=M, **k): pass\ndef f[T](): pass",
	"def f(a, /, b=1, *c: *Ts, d, e=2, **f,) -> None: pass\nlambda a, /, b=1, *, c, **d: (yield)\nlambda *a: 0",
	"with (a as b, c,): pass\nwith (a, b) as c, d as (e, *f), (g) as h.i[0]: pass\nwith (x for x in y): pass\nwith (): pass",
	"try: pass\nexcept* A as e: pass\nexcept* (B, C): pass\nelse: pass\nfinally: pass",
	"async def f():\n async with a as b:\n  async for x in y: await x ** -await y\n return [await x async for x in y], *z",
	"(await x for x in y)\nf(x async for x in y)", "def f():\n x = yield\n x += yield 1, 2\n yield from y\n f'{yield}'",
	"a, (b, [c, *d.e]), f[0] = *g, = [] = () = (h) = i", "(a): int = 1\na.b: c\n(a) += 1", "del a, (b, [c.d]), e[0], (),",
	"for *a, b.c in *d, e:\n try: continue\n finally: break\nelse: pass", "for x, in y: pass", "[x for x in a if b if c for y in d]",
	"a[:], a[::], a[1:2:3, ...], a[*b], a[x:=1], a[lambda: 1:2], a[b,], a[*b or c]", "{**a, b: c}, {*a, b}, {a: b for a in c}, {x := 1}",
	"f(a, *b, c=1, *d, **e, g=2), f(x := 1, *a or b), f(x for x in y)", "not a is not b not in c < d if -~+e @ f else lambda: g",
	"@a.b[0](c)\n@(yield_ := d)\nclass C: global x", "from . import (a as b, c,)\nfrom ...a.b import *\nfrom .import c\nimport a.b as c, d",
	"raise\nraise a from b\nassert a, b", "from __future__ import barry_as_FLUFL\n1 <> 2",
}

var invalid = []struct {
	source  string
	line    int
	message string
}{
	{"def main()\n  pass", 1, "expected ':'"},
	{"def main():\nreturn 1", 2, "expected an indented block after line 1"},
	{"def main():\n", 1, "expected an indented block"},
	{"x\n  y", 2, "unexpected indent"},
	{"if x:\n    y\n  z", 3, "unindent does not match"},
	{"if x:\n\ty\n        z", 3, "tabs and spaces"},
	{"x = (1,\ny = 2", 1, "'(' was never closed"},
	{"x = [1,\r\n2)", 2, "does not match opening '[' on line 1"},
	{"x = 1)", 1, "unmatched ')'"},
	{"x = 'a\ny'", 1, "unterminated string"},
	{"\nx = '''a\n", 2, "unterminated triple-quoted"},
	{"x = 1 \\ 2", 1, "line continuation"},
	{"x = “a”", 1, "U+201C"},
	{"x =\u00a01", 1, "U+00A0"},
	{"x = '\xe9'", 1, "save it as UTF-8"},
	{"\nx = '\x00'", 2, "null bytes"},
	{`x = 'C:\Users'`, 1, "raw string"},
	{`x = '\N'`, 1, "raw string"},
	{"x = b'é'", 1, "ASCII"},
	{"x = b'' ''", 1, "cannot mix"},
	{"x = 0755", 1, "leading zeros"},
	{"x = 1_", 1, "invalid number"},
	{"f'{}'", 1, "expected an expression"},
	{"f'}'", 1, "single '}'"},
	{"f'{x!z}'", 1, "s, r or a"},
	{"f'{x:>5'", 1, "expecting '}'"},
	{"print 'hello'", 1, "this is Python 3"},
	{"if x = 1: pass", 1, "expected ':' but found '='"},
	{"f(a b)", 1, "expected ',' or ')' but found 'b'"},
	{"f() = 1", 1, "cannot assign to a function call"},
	{"a, 1 = x", 1, "cannot assign to a literal"},
	{"a, b += 1", 1, "single name"},
	{"a, b: int", 1, "can be annotated"},
	{"*a, *b = x", 1, "multiple starred"},
	{"x = *a", 1, "in a list or tuple"},
	{"(*a)", 1, "starred expression here"},
	{"[*a for a in b]", 1, "unpacking"},
	{"del f()", 1, "can be deleted"},
	{"f(a=1, b)", 1, "positional argument follows"},
	{"f(**a, *b)", 1, "unpacking follows"},
	{"f(a=1, a=2)", 1, "repeated: a"},
	{"f(a, x for x in y)", 1, "parenthesized"},
	{"def f(a=1, b): pass", 1, "without a default"},
	{"def f(a, a): pass", 1, "duplicate argument 'a'"},
	{"def f(*): pass", 1, "bare *"},
	{"def f(*a, *b): pass", 1, "only once"},
	{"def f(/): pass", 1, "/ may appear"},
	{"def f(**a, b): pass", 1, "cannot follow"},
	{"class C:\n return 1", 2, "'return' outside function"},
	{"return\nx y", 2, "found 'y'"},
	{"yield", 1, "'yield' outside function"},
	{"def f():\n await x", 2, "'await' outside async function"},
	{"while x:\n def f(): break", 2, "'break' outside loop"},
	{"nonlocal x", 1, "module level"},
	{"def f():\n from a import *", 2, "module level"},
	{"try: pass\nx", 2, "'except' or 'finally'"},
	{"try: pass\nexcept A, e: pass", 2, "parenthesized"},
	{"try: pass\nexcept A: pass\nexcept* B: pass", 3, "both"},
	{"match x:\n case C(a=1, b): pass", 2, "positional patterns"},
	{"match x:\n case +1: pass", 2, "a pattern"},
	{"import a,", 1, "expected a name"},
	{"else: pass", 1, "expected a statement but found 'else'"},
}

func TestValidSourceIsAccepted(t *testing.T) {
	for _, source := range valid {
		if _, err := syntax.Parse([]byte(source)); err != nil {
			t.Errorf("%q: line %d: %s", source, err.Line, err.Message)
		}
	}
}

func TestErrorGivesLineAndCause(t *testing.T) {
	for _, c := range invalid {
		_, err := syntax.Parse([]byte(c.source))
		if err == nil || err.Line != c.line || !strings.Contains(err.Message, c.message) {
			t.Errorf("%q: got %+v, want line %d and %q", c.source, err, c.line, c.message)
		}
	}
}

func TestCPythonAgreesWithBothTables(t *testing.T) {
	judge := startCPython(t)
	for _, source := range valid {
		if !judge.compiles(t, []byte(source)) {
			t.Errorf("CPython refuses %q", source)
		}
	}
	for _, c := range invalid {
		if judge.compiles(t, []byte(c.source)) {
			t.Errorf("CPython accepts %q", c.source)
		}
	}
}

func TestDeepNestingEndsQuietly(t *testing.T) {
	g := NewWithT(t)
	for _, unit := range []string{"lambda:", "a if b else ", "-", "not ", "a**", "a.", "a="} {
		_, err := syntax.Parse([]byte(strings.Repeat(unit, 100_000) + "a"))
		g.Expect(err).To(BeNil(), unit)
	}
	for _, unit := range []string{"(", "f'{", "f'{x:{"} {
		_, err := syntax.Parse([]byte(strings.Repeat(unit, 100_000)))
		g.Expect(err.Message).To(Equal("too many nested parentheses"), unit)
	}
}

func FuzzRefusesOnlyWhatCPythonDoes(f *testing.F) {
	for _, source := range valid {
		f.Add([]byte(source))
	}
	for _, c := range invalid {
		f.Add([]byte(c.source))
	}
	judge := startCPython(f)
	f.Fuzz(func(t *testing.T, source []byte) {
		if _, err := syntax.Parse(source); err != nil && judge.compiles(t, source) {
			t.Errorf("%q is valid, but: line %d: %s", source, err.Line, err.Message)
		}
	})
}

// cpython compiles source, and runs none of it.
type cpython struct {
	in  io.Writer
	out io.Reader
}

const judgeScript = `
import sys, warnings
warnings.simplefilter("ignore")
for line in sys.stdin:
    try:
        compile(bytes.fromhex(line), "", "exec")
        print(end="y", flush=True)
    except Exception:
        print(end="n", flush=True)
`

func startCPython(t testing.TB) cpython {
	g := NewWithT(t)
	command := exec.Command("python3", "-c", judgeScript)
	in, err := command.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	out, err := command.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(command.Start()).To(Succeed(), "`make test` puts Python 3.13 on PATH")
	t.Cleanup(func() {
		_ = in.Close()
		_ = command.Wait()
	})
	return cpython{in, out}
}

func (c cpython) compiles(t *testing.T, source []byte) bool {
	g := NewWithT(t)
	g.Expect(fmt.Fprintf(c.in, "%x\n", source)).Error().NotTo(HaveOccurred())
	var answer [1]byte
	g.Expect(c.out.Read(answer[:])).To(Equal(1))
	return answer[0] == 'y'
}

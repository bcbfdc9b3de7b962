// Package syntax recognises Python 3.13. It follows the language reference's
// grammar, builds no tree and never backtracks, so its time is linear.
//
// It errs on one side only: whatever CPython compiles, Parse accepts. The tests
// hold it to that, with CPython as the judge.
package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Error is a reason why CPython would not compile the source.
type Error struct {
	Line    int
	Message string
}

func errorf(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Module is what can be known of a file's top level without running it.
type Module struct {
	// Imports are those that run whenever the module does: not under if, try or def.
	Imports []Import
	// Functions are the top-level def statements.
	Functions []Function
	// Mentions counts, for each name, the places that might bind it in the module's scope.
	Mentions map[string]int
	// Open says that the module may bind names that Mentions lacks.
	Open bool
}

// Import is "import Module", or "from Module import Names".
type Import struct {
	// Level counts the dots before Module.
	Level  int
	Module string
	Names  []string
}

// Function is a def statement.
type Function struct {
	Name string
	Line int
	// NeedsArguments says that it has no decorator, and a parameter with no default.
	NeedsArguments bool
}

// noVerdict is thrown at source that this package cannot judge.
type noVerdict struct{}

// Parse checks a file's bytes. What it cannot judge, it accepts as an Open module.
func Parse(source []byte) (module Module, err *Error) {
	text := strings.TrimPrefix(string(source), "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if before, _, found := strings.Cut(text, "\x00"); found {
		return Module{}, errorf(1+strings.Count(before, "\n"), "source code cannot contain null bytes")
	}
	if inAnotherEncoding(text) {
		return Module{Open: true}, nil
	}

	p := parser{module: Module{Mentions: map[string]int{}}}
	p.tokens, p.scanError = scan(text)
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *Error:
			module, err = Module{}, thrown
		case noVerdict:
			module = Module{Open: true}
		default:
			panic(thrown)
		}
	}()
	p.file()
	return p.module, nil
}

var encodingDeclaration = regexp.MustCompile(`\A(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)`)

func inAnotherEncoding(text string) bool {
	if isASCII(text) {
		return false
	}
	match := encodingDeclaration.FindStringSubmatch(text)
	return match != nil && strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(match[1])) != "utf8"
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

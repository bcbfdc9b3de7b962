package syntax

import (
	"slices"
	"strings"
)

// maxDepth bounds recursion that no bracket or indentation does, as in a chain of lambdas.
const maxDepth = 1000

// parser has one method per rule of the grammar. A method throws an *Error, which Parse recovers.
type parser struct {
	tokens    []token
	scanError *Error
	pos       int
	depth     int

	scope scope
	// nested counts the blocks around the current statement.
	nested int
	// misplaced holds what the grammar allows and the compiler refuses. As in
	// CPython, it is reported only if the whole file parses.
	misplaced []*Error
	// awaits holds each await outside an async function. It may yet turn out
	// to be in a generator expression, where it is allowed.
	awaits []*Error

	module Module
}

// scope says what the current statement is inside. Its zero value is the module.
type scope struct {
	class, function, async, loop bool
}

func (s scope) isModule() bool { return !s.class && !s.function }

// within parses body in another scope.
func (p *parser) within(inner scope, body func()) {
	outer := p.scope
	p.scope = inner
	body()
	p.scope = outer
}

func (p *parser) file() {
	for !p.is(end) {
		p.statement()
	}
	if late := slices.Concat(p.misplaced, p.awaits); len(late) > 0 {
		panic(slices.MinFunc(late, func(a, b *Error) int { return a.Line - b.Line }))
	}
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.pos+ahead, len(p.tokens)-1)] }
func (p *parser) is(k kind) bool       { return p.peek(0).kind == k }
func (p *parser) at(text string) bool  { return p.peek(0).text == text }
func (p *parser) line() int            { return int(p.peek(0).line) }

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.pos++
	}
	return found
}

func (p *parser) acceptKind(k kind) bool {
	found := p.is(k)
	if found {
		p.pos++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("'" + text + "'")
	}
}

// identifier reads a name that binds nothing in this scope: an attribute, a keyword or a parameter.
func (p *parser) identifier() string {
	if !p.acceptKind(name) {
		p.unexpected("a name")
	}
	word := p.peek(-1).text
	// Python folds some letters into others, so such a name may be any name.
	p.module.Open = p.module.Open || reflective[word] || p.scope.isModule() && !isASCII(word)
	return word
}

// reflective names let code bind others that its text does not show.
var reflective = setOf("globals locals vars exec eval setattr modules __dict__ __getattr__ __setattr__ __globals__ " +
	"f_globals f_locals __import__ import_module")

// variable reads a name that may be bound here.
func (p *parser) variable() string {
	word := p.identifier()
	if p.scope.isModule() {
		p.module.Mentions[word]++
	}
	return word
}

// commaList parses items up to a closing token, which it leaves. A trailing comma is allowed.
func (p *parser) commaList(closing string, item func()) {
	for !p.at(closing) {
		item()
		if !p.accept(",") {
			return
		}
	}
}

// closeList ends a bracketed list, where a forgotten comma is the usual mistake.
func (p *parser) closeList(closing string) {
	if !p.accept(closing) {
		p.unexpected("',' or '" + closing + "'")
	}
}

func (p *parser) unexpected(wanted string) {
	found := p.peek(0)
	switch found.kind {
	case indent:
		p.fail("unexpected indent")
	case symbol, name, number:
		p.fail("expected %s but found '%.40s'", wanted, found.text)
	case textLiteral, bytesLiteral, fstringStart:
		p.fail("expected %s but found a string", wanted)
	default:
		p.fail("expected %s", wanted)
	}
}

// fail blames the current token, unless the scanner has met the likelier cause.
func (p *parser) fail(format string, args ...any) {
	if e := p.scanError; e != nil {
		if p.is(broken) || e.Line == p.line() || e.Line < p.line() && strings.HasSuffix(e.Message, neverClosed) {
			panic(e)
		}
	}
	panic(errorf(p.line(), format, args...))
}

// misplace blames the last token read.
func (p *parser) misplace(format string, args ...any) {
	p.misplaced = append(p.misplaced, errorf(int(p.peek(-1).line), format, args...))
}

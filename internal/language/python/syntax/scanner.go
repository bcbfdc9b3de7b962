package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	symbol kind = iota // An operator, a delimiter or a keyword, told apart by its text.
	name
	number
	textLiteral
	bytesLiteral
	fstringStart
	fstringEnd
	formatSpec
	newline
	indent
	dedent
	end
	broken // Where the scanner stopped at an error.
)

type token struct {
	text string
	line int32
	kind kind
}

// CPython's own limits.
const (
	maxBrackets = 200
	maxIndents  = 100
)

var (
	keywords = setOf(`False None True and as assert async await break class continue def del elif else except finally
		for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	longOperators = setOf(`**= //= >>= <<= ... != %= &= ** *= += -= -> // /= := << <= <> == >= >> @= ^= |=`)
	opener        = map[byte]string{')': "(", ']': "[", '}': "{"}
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// indentation is measured twice, with tabs of 8 and of 1. Python refuses
// a file whose meaning would depend on which is right.
type indentation struct{ wide, narrow int }

type scanner struct {
	text     string
	pos      int
	line     int
	tokens   []token
	brackets []token
	indents  []indentation
}

// scan returns the tokens up to the first error, if there is one.
func scan(text string) (tokens []token, err *Error) {
	s := scanner{text: text + "\n", line: 1, indents: []indentation{{}}, tokens: make([]token, 0, len(text)/6)}
	defer func() {
		if thrown := recover(); thrown != nil {
			var ours bool
			if err, ours = thrown.(*Error); !ours {
				panic(thrown)
			}
			s.tokens = append(s.tokens, token{kind: broken, line: int32(err.Line)})
			tokens = s.tokens
		}
	}()
	for !s.done() {
		s.logicalLine()
	}
	s.line = 1 + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	for range s.indents[1:] {
		s.emit(dedent, "")
	}
	s.emit(end, "")
	return s.tokens, nil
}

func (s *scanner) done() bool { return s.pos >= len(s.text) }

// peek gives 0, which Parse has ruled out of the text, past the end.
func (s *scanner) peek(ahead int) byte {
	if s.pos+ahead >= len(s.text) {
		return 0
	}
	return s.text[s.pos+ahead]
}

func (s *scanner) emit(k kind, text string) {
	s.tokens = append(s.tokens, token{kind: k, text: text, line: int32(s.line)})
}

func (s *scanner) fail(format string, args ...any) { panic(errorf(s.line, format, args...)) }

// advance steps over one byte, which may end a line.
func (s *scanner) advance() {
	if s.peek(0) == '\n' {
		s.line++
	}
	s.pos++
}

func (s *scanner) logicalLine() {
	depth := s.measureIndentation()
	if s.skipSpace(); s.peek(0) != '\n' {
		s.indentTo(depth)
		for s.peek(0) != '\n' {
			s.token()
			s.skipSpace()
		}
		s.emit(newline, "")
	}
	s.advance()
}

func (s *scanner) measureIndentation() indentation {
	var depth indentation
	var beforeBackslash int
	for {
		switch s.peek(0) {
		case ' ':
			depth = indentation{depth.wide + 1, depth.narrow + 1}
		case '\t':
			depth = indentation{depth.wide/8*8 + 8, depth.narrow + 1}
		case '\f':
			depth = indentation{}
		case '\\':
			if beforeBackslash == 0 {
				beforeBackslash = depth.wide
			}
			s.joinLines()
			continue
		default:
			if beforeBackslash > 0 {
				return indentation{beforeBackslash, beforeBackslash}
			}
			return depth
		}
		s.pos++
	}
}

func (s *scanner) indentTo(depth indentation) {
	const mixed = "inconsistent use of tabs and spaces in indentation"
	current := func() indentation { return s.indents[len(s.indents)-1] }
	if depth.wide > current().wide {
		if len(s.indents) >= maxIndents {
			s.fail("too many levels of indentation")
		}
		if depth.narrow <= current().narrow {
			s.fail(mixed)
		}
		s.indents = append(s.indents, depth)
		s.emit(indent, "")
		return
	}
	for depth.wide < current().wide {
		s.indents = s.indents[:len(s.indents)-1]
		s.emit(dedent, "")
	}
	if depth.wide != current().wide {
		s.fail("unindent does not match any outer indentation level")
	}
	if depth.narrow != current().narrow {
		s.fail(mixed)
	}
}

// skipSpace stops at a token or at the end of a logical line.
func (s *scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case c == ' ', c == '\t', c == '\f', c == '\n' && len(s.brackets) > 0:
			s.advance()
		case c == '#':
			s.pos += strings.IndexByte(s.text[s.pos:], '\n')
		case c == '\\':
			s.joinLines()
		case c == 0:
			open := s.brackets[len(s.brackets)-1] // Outside brackets, the last newline stops the loop.
			panic(errorf(int(open.line), "'%s' %s", open.text, neverClosed))
		default:
			return
		}
	}
}

const neverClosed = "was never closed"

func (s *scanner) joinLines() {
	if s.peek(1) != '\n' {
		s.fail("unexpected character after line continuation character")
	}
	if s.peek(2) == 0 {
		s.fail("unexpected end of file after line continuation character")
	}
	s.pos++
	s.advance()
}

func (s *scanner) token() {
	switch c := s.peek(0); {
	case isDigit(c), c == '.' && isDigit(s.peek(1)):
		s.number()
	case isNameByte(c):
		s.word()
	case c == '"', c == '\'':
		s.stringLiteral("")
	default:
		s.operator()
	}
}

func (s *scanner) word() {
	start := s.pos
	for isNameByte(s.peek(0)) {
		s.pos++
	}
	word := s.text[start:s.pos]
	switch next := s.peek(0); {
	case (next == '"' || next == '\'') && isASCII(word) && stringPrefixes[strings.ToLower(word)]:
		s.stringLiteral(strings.ToLower(word))
	case keywords[word]:
		s.emit(symbol, word)
	default:
		if !isASCII(word) {
			s.checkName(word)
		}
		s.emit(name, word)
	}
}

const notUTF8 = "the file is not UTF-8; save it as UTF-8"

// checkName lets pass what Go's Unicode tables do not know, since Python's may be newer.
func (s *scanner) checkName(word string) {
	if !utf8.ValidString(word) {
		s.fail(notUTF8)
	}
	const joiners = "\u200c\u200d\u30fb\uff65"
	for _, r := range word {
		if unicode.In(r, unicode.P, unicode.S, unicode.Z, unicode.No, unicode.Cc, unicode.Cf) &&
			!unicode.In(r, unicode.Pc, unicode.Other_ID_Start, unicode.Other_ID_Continue) && !strings.ContainsRune(joiners, r) {
			s.fail("invalid character %q (%U)", r, r)
		}
	}
}

func (s *scanner) operator() {
	c, size := s.peek(0), 1
	switch c {
	case '(', '[', '{':
		s.openBracket()
		return
	case ')', ']', '}':
		s.closeBracket()
		return
	case ',':
	default:
		if c < ' ' || c == 0x7f {
			s.fail("invalid character %q (%U)", c, c)
		}
		for size = min(3, len(s.text)-s.pos); size > 1 && !longOperators[s.text[s.pos:s.pos+size]]; {
			size--
		}
	}
	s.emitSymbol(size)
}

func (s *scanner) emitSymbol(size int) {
	s.emit(symbol, s.text[s.pos:s.pos+size])
	s.pos += size
}

func (s *scanner) openBracket() {
	if len(s.brackets) >= maxBrackets {
		s.fail("too many nested parentheses")
	}
	s.emitSymbol(1)
	s.brackets = append(s.brackets, s.tokens[len(s.tokens)-1])
}

func (s *scanner) closeBracket() {
	c := s.peek(0)
	if len(s.brackets) == 0 {
		s.fail("unmatched '%c'", c)
	}
	if open := s.brackets[len(s.brackets)-1]; open.text != opener[c] {
		s.fail("closing '%c' does not match opening '%s' on line %d", c, open.text, open.line)
	}
	s.brackets = s.brackets[:len(s.brackets)-1]
	s.emitSymbol(1)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || isDigit(c) || c >= utf8.RuneSelf
}

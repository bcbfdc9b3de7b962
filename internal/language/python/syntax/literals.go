package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const decimalDigits = "0123456789"

var (
	stringPrefixes = setOf("r u b br rb f fr rf")
	digitsOfBase   = map[byte]string{'b': "01", 'o': "01234567", 'x': decimalDigits + "abcdefABCDEF"}
	// Python still reads "1if x else 2", with a warning.
	mayFollowNumber = []string{"and", "else", "for", "if", "in", "is", "not", "or"}
)

// lower gives the lower case of a letter, and no letter for anything else.
func lower(c byte) byte { return c | 0x20 }

func (s *scanner) number() {
	start := s.pos
	if digits := digitsOfBase[lower(s.peek(1))]; digits != "" && s.peek(0) == '0' {
		if s.pos += 2; !s.digits(digits) {
			s.fail("invalid number")
		}
	} else {
		s.decimal()
	}
	follows := func(keyword string) bool { return strings.HasPrefix(s.text[s.pos:], keyword) }
	if c := s.peek(0); c < utf8.RuneSelf && isNameByte(c) && !slices.ContainsFunc(mayFollowNumber, follows) {
		s.fail("invalid number")
	}
	s.emit(number, s.text[start:s.pos])
}

func (s *scanner) decimal() {
	start := s.pos
	s.digits(decimalDigits)
	whole := s.text[start:s.pos]
	if s.peek(0) == '.' {
		if s.pos++; isDigit(s.peek(0)) {
			s.digits(decimalDigits)
		}
	}
	signed := s.peek(1) == '+' || s.peek(1) == '-'
	if lower(s.peek(0)) == 'e' && (isDigit(s.peek(1)) || signed && isDigit(s.peek(2))) {
		s.pos += 2
		s.digits(decimalDigits)
	}
	if lower(s.peek(0)) == 'j' {
		s.pos++
	}
	if s.pos == start+len(whole) && whole[0] == '0' && strings.Trim(whole, "0_") != "" && lower(s.peek(0)) != 'e' {
		s.fail("leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
	}
}

// digits reads a run in which each digit may have one underscore before it.
func (s *scanner) digits(allowed string) bool {
	start := s.pos
	for strings.IndexByte(allowed, s.peek(0)) >= 0 || s.peek(0) == '_' && strings.IndexByte(allowed, s.peek(1)) >= 0 {
		s.pos++
	}
	return s.pos > start
}

// quoted describes the string literal that is being read.
type quoted struct {
	quote                 string
	line                  int
	raw, bytes, formatted bool
}

func (s *scanner) stringLiteral(prefix string) {
	q := quoted{
		quote: s.text[s.pos : s.pos+1], line: s.line,
		raw: strings.Contains(prefix, "r"), bytes: strings.Contains(prefix, "b"), formatted: strings.Contains(prefix, "f"),
	}
	if s.peek(1) == s.peek(0) && s.peek(2) == s.peek(0) {
		q.quote = s.text[s.pos : s.pos+3]
	}
	s.pos += len(q.quote)
	switch {
	case q.formatted:
		s.emit(fstringStart, "")
	case q.bytes:
		s.emit(bytesLiteral, "")
	default:
		s.emit(textLiteral, "")
	}
	for !s.atQuote(q) {
		switch c := s.peek(0); {
		case c == '\n' && len(q.quote) == 1:
			q.unterminated()
		case !q.formatted || c != '{' && c != '}':
			s.character(q)
		case s.peek(1) == c:
			s.pos += 2
		case c == '{':
			s.replacementField(q)
		default:
			s.fail("f-string: single '}' is not allowed")
		}
	}
	s.pos += len(q.quote)
	if q.formatted {
		s.emit(fstringEnd, "")
	}
}

func (s *scanner) atQuote(q quoted) bool {
	return s.peek(0) == q.quote[0] && strings.HasPrefix(s.text[s.pos:], q.quote)
}

func (q quoted) unterminated() {
	if len(q.quote) == 3 {
		panic(errorf(q.line, "unterminated triple-quoted string literal"))
	}
	panic(errorf(q.line, "unterminated string literal"))
}

func (s *scanner) character(q quoted) {
	switch c := s.peek(0); {
	case c == 0:
		q.unterminated()
	case c == '\\':
		s.pos++
		s.escape(q)
	case c < utf8.RuneSelf:
		s.advance()
	case q.bytes:
		s.fail("bytes can only contain ASCII literal characters")
	default:
		_, size := utf8.DecodeRuneInString(s.text[s.pos:])
		if size == 1 {
			s.fail(notUTF8)
		}
		s.pos += size
	}
}

// escape reads what follows a backslash. An unknown escape is only a warning in Python.
func (s *scanner) escape(q quoted) {
	const cure = "double the backslash, or use a raw string"
	width := 0
	switch c := s.peek(0); {
	case c == '\\', c == '\n', c == q.quote[0]:
		s.advance()
	case q.raw:
	case c == 'x':
		width = 2
	case q.bytes:
	case c == 'u':
		width = 4
	case c == 'U':
		width = 8
	case c == 'N':
		rest := s.text[s.pos+1:]
		stop := strings.IndexAny(rest, "}\n"+q.quote)
		if stop < 2 || rest[0] != '{' || rest[stop] != '}' {
			s.fail(`malformed \N escape; %s`, cure)
		}
		s.pos += stop + 2
	}
	if width > 0 {
		digits := s.text[s.pos+1 : min(s.pos+1+width, len(s.text))]
		if code, err := strconv.ParseUint(digits, 16, 32); err != nil || code > unicode.MaxRune {
			s.fail(`invalid \%c escape; %s`, s.peek(0), cure)
		}
	}
}

// replacementField emits the tokens of one {expression!conversion:spec} in an f-string.
func (s *scanner) replacementField(q quoted) {
	s.openBracket()
	depth := len(s.brackets)
	for s.skipSpace(); len(s.brackets) > depth || s.peek(0) != '}' && s.peek(0) != ':'; s.skipSpace() {
		s.token()
	}
	if s.peek(0) == ':' {
		s.emit(formatSpec, "")
	}
	for s.peek(0) != '}' {
		switch {
		case s.atQuote(q):
			s.fail("f-string: expecting '}'")
		case s.peek(0) == '{':
			s.replacementField(q)
		default:
			s.character(q)
		}
	}
	s.closeBracket()
}

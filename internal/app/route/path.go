package route

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// AnyRoot is the Root of a path that starts with a parameter, or is a prefix of everything.
const AnyRoot = "*"

// Root returns a path's first segment. Only routes of one root, or of AnyRoot, can overlap.
func Root(path string) string {
	root := segments(path)[0]
	if root == "" || root.hasParameter() {
		return AnyRoot
	}
	return string(root)
}

// FixedPrefix returns the whole segments of a path that come before its first parameter.
func FixedPrefix(path string) string {
	before, _, found := strings.Cut(path, "{")
	if !found {
		return path
	}
	return before[:strings.LastIndex(before, "/")+1]
}

// segment is what stands between two slashes of a path. It may hold parameters, such as {id} or {id:[0-9]+}.
type segment string

// segments does not split at a slash within a parameter.
func segments(path string) (parts []segment) {
	path = strings.TrimPrefix(path, "/")
	var start, depth int
	for i, c := range path {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '/' && depth == 0:
			parts, start = append(parts, segment(path[start:i])), i+1
		}
	}
	return append(parts, segment(path[start:]))
}

func (s segment) hasParameter() bool { return strings.Contains(string(s), "{") }

var parameterName = regexp.MustCompile(`^[A-Za-z0-9_]+$`)

// expression returns the regular expression that the router makes of a segment, without the parameters' names.
func (s segment) expression() (expression string, names []string, err error) {
	for rest := string(s); ; {
		literal, after, found := strings.Cut(rest, "{")
		if expression += regexp.QuoteMeta(literal); !found {
			return expression, names, nil
		}
		end := closingBrace(after)
		if end < 0 {
			return "", nil, errors.New("a { is not closed")
		}
		name, pattern, restricted := strings.Cut(after[:end], ":")
		if !restricted {
			pattern = "[^/]+"
		}
		if !parameterName.MatchString(name) {
			return "", nil, fmt.Errorf("the parameter's name %q must be letters, digits and _", name)
		}
		// Alone and enclosed: a pattern such as x)|(.* would break out of its group, and match every path.
		for _, form := range []string{pattern, "(" + pattern + ")"} {
			if _, err := syntax.Parse(form, syntax.Perl); err != nil || pattern == "" {
				return "", nil, fmt.Errorf("parameter %s needs a regular expression after its colon, which %q is not", name, pattern)
			}
		}
		expression, names, rest = expression+"(?:"+pattern+")", append(names, name), after[end+1:]
	}
}

func closingBrace(text string) int {
	depth := 1
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// canMatchSlash reports whether a segment may match a slash, and so several segments of a request.
func (s segment) canMatchSlash() bool {
	if !s.hasParameter() {
		return false
	}
	expression, _, problem := s.expression()
	tree, err := syntax.Parse(expression, syntax.Perl)
	return problem != nil || err != nil || matchesSlash(tree)
}

func matchesSlash(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(tree.Rune, '/')
	case syntax.OpCharClass:
		return slices.ContainsFunc(slices.Collect(slices.Chunk(tree.Rune, 2)), func(span []rune) bool { return span[0] <= '/' && '/' <= span[1] })
	default:
		return slices.ContainsFunc(tree.Sub, matchesSlash)
	}
}

// covers reports whether a segment certainly matches everything that another does.
func (s segment) covers(other segment) bool {
	if s == other || !s.hasParameter() {
		return s == other
	}
	expression, _, err := s.expression()
	if err != nil {
		return false
	}
	if other.hasParameter() {
		theirs, _, _ := other.expression()
		return expression == theirs || expression == "(?:[^/]+)" && !other.canMatchSlash()
	}
	matches, _ := regexp.MatchString("^"+expression+"$", string(other))
	return matches
}

// pattern returns the segments that a request's path must have, or start with.
func pattern(route v1alpha1.RouteStatus) []segment {
	parts := segments(route.Path)
	if route.Prefix && parts[len(parts)-1] == "" {
		return parts[:len(parts)-1]
	}
	return parts
}

// comparableSegments returns pattern up to the first parameter that can match a slash. open is true if a request's path may be longer.
func comparableSegments(route v1alpha1.RouteStatus) (parts []segment, open bool) {
	parts = pattern(route)
	if i := slices.IndexFunc(parts, segment.canMatchSlash); i >= 0 {
		return parts[:i+1], true
	}
	return parts, route.Prefix
}

// pathsOverlap reports whether some request's path may match both routes.
func pathsOverlap(a, b v1alpha1.RouteStatus) bool {
	short, shortIsOpen := comparableSegments(a)
	long, longIsOpen := comparableSegments(b)
	if len(short) > len(long) {
		short, long, shortIsOpen = long, short, longIsOpen
	}
	for i, part := range short {
		if part != long[i] && !part.hasParameter() && !long[i].hasParameter() {
			return false
		}
	}
	return shortIsOpen || len(short) == len(long)
}

// pathCovers reports whether a, an exact route, is sure to match every path that b does.
func pathCovers(a, b v1alpha1.RouteStatus) bool {
	wide, narrow := pattern(a), pattern(b)
	if last := len(wide) - 1; last < len(narrow) && wide[last].canMatchSlash() {
		tail := make([]string, 0, len(narrow))
		for _, part := range narrow[last:] {
			tail = append(tail, string(part))
		}
		narrow = append(narrow[:last], segment(strings.Join(tail, "/")))
	}
	return slices.EqualFunc(wide, narrow, segment.covers)
}

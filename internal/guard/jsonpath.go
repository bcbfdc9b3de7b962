package guard

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// PathStep leads from a JSON value to one of its keys. With Any, it leads to every key or index.
type PathStep struct {
	Key string
	Any bool
}

// JSONPath names places in a JSON document.
type JSONPath []PathStep

const bareKey = `[\pL\pN_$@:-]+`

var (
	isBareKey = regexp.MustCompile(`^` + bareKey + `$`)
	pathStep  = regexp.MustCompile(`^(?:\.\*|\[\*\]|\.(` + bareKey + `)|\[("(?:[^"\\]|\\.)*")\])`)
	pathIndex = regexp.MustCompile(`^\[-?\d`)
)

// ParseJSONPath reads a path such as $.items[*].id, in which the leading "$." may be left out.
func ParseJSONPath(path string) (JSONPath, error) {
	rest := path
	switch {
	case path == "" || path == "$":
		return nil, fmt.Errorf("%q names no field; write a path such as $.meta.requestId", path)
	case strings.HasPrefix(path, "$."), strings.HasPrefix(path, "$["):
		rest = path[1:]
	case path[0] != '.' && path[0] != '[':
		rest = "." + path
	}
	var steps JSONPath
	for rest != "" {
		match := pathStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q cannot be read from %q on; %s", path, rest, pathCure(rest))
		}
		step := PathStep{Key: match[1], Any: match[1] == "" && match[2] == ""}
		if match[2] != "" {
			var err error
			if step.Key, err = strconv.Unquote(match[2]); err != nil {
				return nil, fmt.Errorf(`%q has an unknown escape; write \\ for a backslash`, path)
			}
		}
		steps, rest = append(steps, step), rest[len(match[0]):]
	}
	return steps, nil
}

func pathCure(rest string) string {
	switch {
	case pathIndex.MatchString(rest), strings.HasPrefix(rest, "[]"):
		return "write [*], which stands for every index"
	case strings.HasPrefix(rest, ".."):
		return "name each level, with * for any key, as in $.*.id"
	}
	return `write a path such as $.items[*].id, and a key with other characters as ["a key"]`
}

// String writes the path in a form that ParseJSONPath reads.
func (p JSONPath) String() string {
	var text strings.Builder
	text.WriteString("$")
	for _, step := range p {
		switch {
		case step.Any:
			text.WriteString("[*]")
		case isBareKey.MatchString(step.Key):
			text.WriteString("." + step.Key)
		default:
			text.WriteString("[" + strconv.Quote(step.Key) + "]")
		}
	}
	return text.String()
}

// Covers reports whether a place is one that p names, or is below one.
func (p JSONPath) Covers(place JSONPath) bool {
	if len(place) < len(p) {
		return false
	}
	for i, step := range p {
		if !step.Any && step != place[i] {
			return false
		}
	}
	return true
}

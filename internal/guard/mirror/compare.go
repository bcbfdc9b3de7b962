package mirror

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/guard"
)

// answer is what is compared of a reply.
type answer struct {
	status   int
	failed   bool
	encoding string
	saysJSON bool
	body     []byte
	// unkept says that the body is too long, or is not to be compared.
	unkept bool
}

func (a *answer) Write(piece []byte) (int, error) {
	if a.unkept = a.unkept || len(a.body)+len(piece) > MaxBody; a.unkept {
		a.body = nil
	} else {
		a.body = append(a.body, piece...)
	}
	return len(piece), nil
}

func (a *answer) describe(reply Reply) {
	a.status, a.failed = reply.Status, reply.Cut || reply.Status >= http.StatusInternalServerError
	a.encoding = strings.ToLower(reply.Header.Get("Content-Encoding"))
	a.saysJSON = strings.Contains(strings.ToLower(reply.Header.Get("Content-Type")), "json")
}

// content returns the body without its compression, if it can be had within MaxBody.
func (a *answer) content() (_ []byte, known bool) {
	var reader io.Reader
	var err error
	switch {
	case a.unkept:
		return nil, false
	case a.encoding == "" || a.encoding == "identity":
		return a.body, true
	case a.encoding == "gzip" || a.encoding == "x-gzip":
		reader, err = gzip.NewReader(bytes.NewReader(a.body))
	case a.encoding == "deflate":
		reader, err = zlib.NewReader(bytes.NewReader(a.body))
	default:
		return nil, false
	}
	if err != nil {
		return a.body, true // It is not what it says, so its bytes are all there is.
	}
	content, err := io.ReadAll(io.LimitReader(reader, MaxBody+1))
	if err != nil {
		return a.body, true
	}
	return content, len(content) <= MaxBody
}

// differences names the places in which two answers differ.
func differences(stable, candidate *answer, ignore []guard.JSONPath) []string {
	if stable.status != candidate.status {
		return []string{"status"}
	}
	ours, oursKnown := stable.content()
	theirs, theirsKnown := candidate.content()
	if !oursKnown || !theirsKnown || bytes.Equal(ours, theirs) {
		return nil
	}
	a, aIsJSON := parse(ours, stable.saysJSON)
	b, bIsJSON := parse(theirs, candidate.saysJSON)
	if !aIsJSON || !bIsJSON {
		return []string{"body"}
	}
	c := comparison{ignore: ignore}
	c.compare(nil, a, b)
	return c.found
}

// parse takes an object or an array for JSON under any Content-Type, since many functions set none.
func parse(content []byte, saysJSON bool) (value any, ok bool) {
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
	if len(content) == 0 || !saysJSON && content[0] != '{' && content[0] != '[' {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && decoder.InputOffset() == int64(len(content))
}

type comparison struct {
	ignore []guard.JSONPath
	found  []string
}

// absent stands for a key or an index that only the other side has.
type absent struct{}

func (c *comparison) compare(place guard.JSONPath, a, b any) {
	if len(c.found) >= guard.MaxDifferences || slices.ContainsFunc(c.ignore, func(path guard.JSONPath) bool { return path.Covers(place) }) {
		return
	}
	switch a := a.(type) {
	case map[string]any:
		if b, alike := b.(map[string]any); alike {
			c.compareObjects(place, a, b)
			return
		}
	case []any:
		if b, alike := b.([]any); alike {
			c.compareArrays(append(place, guard.PathStep{Any: true}), a, b)
			return
		}
	default:
		if a == b {
			return
		}
	}
	if name := place.String(); !slices.Contains(c.found, name) {
		c.found = append(c.found, name)
	}
}

func (c *comparison) compareObjects(place guard.JSONPath, a, b map[string]any) {
	for key := range b {
		if _, both := a[key]; !both {
			a[key] = absent{}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(a)) {
		other, both := b[key]
		if !both {
			other = absent{}
		}
		c.compare(append(place, guard.PathStep{Key: key}), a[key], other)
	}
}

func (c *comparison) compareArrays(items guard.JSONPath, a, b []any) {
	if len(a) != len(b) {
		c.compare(items, nil, absent{})
	}
	for i := range min(len(a), len(b)) {
		c.compare(items, a[i], b[i])
	}
}

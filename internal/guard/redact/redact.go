// Package redact hides the values of Secrets in text. The guard and the operator both use it.
package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"index/suffixarray"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// Fragment is the shortest run of a long value that is hidden, since errors often quote just a part.
	Fragment = 12
	// A value shorter than this is hidden only as a whole word, or "1" would wreck every message.
	// Such a line of a longer value, like the "{" of a JSON file, is not hidden at all.
	shortest = 4
	// longestQuoted spares the memory for the quoted forms of a large file. Between its escapes, its fragments are still found.
	longestQuoted = 4 << 10

	replacement = "[redacted]"
)

// Redactor hides a fixed set of values. A nil one hides nothing.
type Redactor struct {
	short [][]byte
	// long indexes the forms that hold a fragment, with a zero byte between them.
	long *suffixarray.Index
}

// New returns a Redactor of the values, of their lines, and of the usual ways in which an error quotes them.
func New(values [][]byte) *Redactor {
	var forms []string
	for _, value := range values {
		whole := string(bytes.TrimSpace(value))
		if whole == "" {
			continue
		}
		if len(whole) > longestQuoted {
			forms = append(forms, whole)
			continue
		}
		forms = appendForms(append(forms, base64.StdEncoding.EncodeToString(value)), whole)
		for line := range strings.Lines(whole) {
			if line = strings.TrimSpace(line); len(line) >= shortest && len(line) < Fragment {
				forms = appendForms(forms, line)
			}
		}
	}
	if forms == nil {
		return nil
	}
	slices.Sort(forms)
	var r Redactor
	var long []byte
	for _, form := range slices.Compact(forms) {
		if len(form) < Fragment {
			r.short = append(r.short, []byte(form))
		} else {
			long = append(append(long, form...), 0)
		}
	}
	r.long = suffixarray.New(long)
	return &r
}

func appendForms(forms []string, text string) []string {
	asJSON, _ := json.Marshal(text) // A string always marshals.
	for _, quoted := range []string{string(asJSON), strconv.Quote(text), strconv.QuoteToASCII(text)} {
		forms = append(forms, quoted[1:len(quoted)-1])
	}
	// Inside longer Base64, as in Basic authentication, a value looks different at each of three offsets. Its first and last digits depend on its neighbours.
	for offset := 0; offset < 3 && len(text) >= 6; offset++ {
		digits := base64.StdEncoding.EncodeToString(append(make([]byte, offset), text...))
		forms = append(forms, digits[(offset*8+5)/6:(offset+len(text))*8/6])
	}
	return append(forms, text, url.QueryEscape(text), url.PathEscape(text), strings.ReplaceAll(url.QueryEscape(text), "+", "%20"),
		strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text), base64.StdEncoding.EncodeToString([]byte(text)))
}

// String is Bytes for a string.
func (r *Redactor) String(text string) string { return string(r.Bytes([]byte(text))) }

// Bytes replaces each stretch of hidden bytes with "[redacted]". It does not change text.
func (r *Redactor) Bytes(text []byte) []byte {
	if r == nil {
		return text
	}
	hidden := r.find(text)
	out := make([]byte, 0, len(text))
	for i, b := range text {
		if !hidden[i] {
			out = append(out, b)
		} else if i == 0 || !hidden[i-1] {
			out = append(out, replacement...)
		}
	}
	return out
}

func (r *Redactor) find(text []byte) []bool {
	hidden := make([]bool, len(text))
	hide := func(start, end int) {
		for i := start; i < end; i++ {
			hidden[i] = true
		}
	}
	for start := 0; start+Fragment <= len(text); start++ {
		if r.long.Lookup(text[start:start+Fragment], 1) != nil {
			hide(start, start+Fragment)
		}
	}
	for _, form := range r.short {
		for start := 0; ; start++ {
			offset := bytes.Index(text[start:], form)
			if offset < 0 {
				break
			}
			start += offset
			if end := start + len(form); len(form) >= shortest || !inWord(text, start-1) && !inWord(text, end) {
				hide(start, end)
			}
		}
	}
	return hidden
}

func inWord(text []byte, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

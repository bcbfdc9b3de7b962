package inputs

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// minLineLength keeps the "{" of a JSON Secret from hiding every brace. A whole value is hidden however short it is.
const minLineLength = 4

// Redactor returns a function that hides the values, their lines, and the usual ways in which an error quotes them.
func Redactor(values [][]byte) func(string) string {
	var forms []string
	for _, value := range values {
		pieces := []string{string(value), strings.TrimSpace(string(value))}
		for line := range strings.Lines(string(value)) {
			if line = strings.TrimSpace(line); len(line) >= minLineLength {
				pieces = append(pieces, line)
			}
		}
		for _, piece := range pieces {
			asJSON, _ := json.Marshal(piece) // A string always marshals.
			quoted := strconv.Quote(piece)
			forms = append(forms, piece, string(asJSON[1:len(asJSON)-1]), quoted[1:len(quoted)-1],
				url.QueryEscape(piece), base64.StdEncoding.EncodeToString([]byte(piece)))
		}
	}
	// Longer forms go first, so that a value is hidden whole even if it starts with another value.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		if form != "" {
			pairs = append(pairs, form, "[redacted]")
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

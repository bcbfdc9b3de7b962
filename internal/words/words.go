// Package words keeps text of any length within what a status, an event or a reader can take.
package words

import (
	"fmt"
	"strings"
)

const ellipsis = "..."

// Clip returns valid UTF-8 of at most limit bytes, which is how the API server measures an event.
func Clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}

// Some lists the first of the names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

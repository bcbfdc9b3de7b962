package kube

import (
	"fmt"
	"strings"
)

const ellipsis = "..."

// Truncate returns valid UTF-8 of at most limit bytes. It counts bytes because the API server does so for an event.
func Truncate(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}

// ListNames joins up to limit names, and counts the rest.
func ListNames(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

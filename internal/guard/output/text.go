package output

import (
	"strings"

	"functionapp.dev/operator/internal/guard/redact"
)

// CutMark stands where a part of a long text has been left out, by a worker or by the guard.
const CutMark = "[...cut...]"

// Clean returns a text redacted, and as valid UTF-8. What a worker's cut has left of a Secret
// may be too short to be recognized, so the bytes on both sides of the cut go too.
func (l *Log) Clean(text string) string {
	pieces := strings.Split(l.Redact(text), CutMark)
	for i := 1; i < len(pieces); i++ {
		before, after := pieces[i-1], pieces[i]
		pieces[i-1], pieces[i] = before[:max(0, len(before)-redact.Fragment)], after[min(len(after), redact.Fragment):]
	}
	return strings.ToValidUTF8(strings.Join(pieces, CutMark), "\uFFFD")
}

// Start returns up to limit bytes from the start of a clean text. It is a copy, so it keeps no more memory than that.
func Start(text string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
}

// Ends leaves out the middle of a clean text that is over the limit. Languages differ in which end of a traceback has the cause.
func Ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	half := (limit - len(CutMark)) / 2
	return strings.ToValidUTF8(text[:half]+CutMark+text[len(text)-half:], "")
}

var (
	oneLine  = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\x1b", `\x1b`)
	indented = strings.NewReplacer("\n", "\n  ", "\r", `\r`, "\x1b", `\x1b`)
)

// Entry writes a headline with its details, both of which must be clean. No line of them can pass for another entry.
func (l *Log) Entry(headline, details string) {
	text := "functionapp: " + oneLine.Replace(headline)
	if details = strings.TrimSpace(details); details != "" {
		text += indented.Replace("\n" + details)
	}
	_, _ = l.Stderr.Write([]byte(text + "\n")) // There is nowhere to report a broken log.
}

package redact

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAValueIsHiddenHoweverAnErrorQuotesIt(t *testing.T) {
	for _, c := range []struct{ value, text, want string }{
		{"hunter2\n", "bad hunter2hunter2, sorry", "bad [redacted], sorry"},
		{"7", "pin 7 of 777", "pin [redacted] of 777"},
		{"correct-horse-battery", "near 'rect-horse-bat...' and horse", "near '[redacted]...' and horse"},
		{"a \"b\"/ü", `"a \"b\"/\u00fc" a+%22b%22%2F%C3%BC a%20%22b%22%2F%C3%BC`, `"[redacted]" [redacted] [redacted]`},
		{"it's", `'it\'s' aXQncw==`, `'[redacted]' [redacted]`},
		{"hunter2x", "dXNlcjpodW50ZXIyeA== dXNyOmh1bnRlcjJ4IQ== dXM6aHVudGVyMngh", "dXNlcjp[redacted]A== dXNyOm[redacted]IQ== dXM6[redacted]gh"},
		{"{\n  staple\n}", "{ staple }", "{ [redacted] }"},
		{" \n", "nothing to hide", "nothing to hide"},
	} {
		NewWithT(t).Expect(New([][]byte{[]byte(c.value)}).String(c.text)).To(Equal(c.want))
	}
}

func FuzzNoValueSurvives(f *testing.F) {
	f.Add("hunter2", "bad ", "!")
	f.Add("BEGIN-correct-horse\n\xff", "BEGIN", "\x00")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		// The replacement itself could spell a value.
		if value = strings.TrimSpace(value); value == "" || strings.ContainsAny(value, "[]") || strings.Contains(replacement, value) || len(value) < 4 {
			t.Skip()
		}
		NewWithT(t).Expect(New([][]byte{[]byte(value)}).String(before + value + after)).NotTo(ContainSubstring(value))
	})
}

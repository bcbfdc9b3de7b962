package exclude

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// lineBreak matches what may separate two lines of a key: in a file of its own, in JSON, or in the strings of a program.
	lineBreak = `(?:[\s"'` + "`" + `+,.]|\\+[rnt]|b["'])*`
	// keyHeader is one of those that an encrypted PEM, a PGP or an SSH2 key has before its body.
	keyHeader = `(?:Proc-Type|DEK-Info|Version|Comment|Subject|Hash|Charset):[^\r\n]{0,200}?`
	// base64Digit allows for how some writers of JSON escape / and +.
	base64Digit = `(?:[A-Za-z0-9+/]|\\+/|\\+u002[bB])`
	// shortestEncodedKey is less than any key takes in base64.
	shortestEncodedKey = 100
)

// privateKeys each require a line of the key's body, so that code which only mentions a key's header does not match.
var privateKeys = []*regexp.Regexp{
	regexp.MustCompile(`BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}` + lineBreak + `(?:` + keyHeader + lineBreak + `)*` + base64Digit + `{60}`),
	regexp.MustCompile(`Private-Lines: \d+` + lineBreak + base64Digit + `{40}`), // PuTTY's.
}

// HoldsKey reports whether content has a private key in it.
func HoldsKey(content []byte) bool {
	// Dropping the zero bytes turns ASCII in UTF-16 into plain ASCII, whatever the byte order.
	content = bytes.ReplaceAll(content, []byte{0}, nil)
	if matchesKey(content) {
		return true
	}
	// A Secret's manifest and a kubeconfig hold keys in base64.
	for word := range bytes.FieldsFuncSeq(content, notBase64) {
		if len(word) >= shortestEncodedKey {
			decoded, _ := base64.RawStdEncoding.AppendDecode(nil, word) // What comes before an error is enough.
			if matchesKey(decoded) {
				return true
			}
		}
	}
	return false
}

// StreamHoldsKey is HoldsKey for content of any size. It reads pieces, which overlap by more than a key's length.
func StreamHoldsKey(content *io.SectionReader) (bool, error) {
	const step, overlap = 1 << 20, 32 << 10
	piece := make([]byte, min(content.Size(), step+overlap))
	for offset := int64(0); offset < content.Size(); offset += step {
		n, err := content.ReadAt(piece, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		if HoldsKey(piece[:n]) {
			return true, nil
		}
	}
	return false, nil
}

func matchesKey(text []byte) bool {
	return slices.ContainsFunc(privateKeys, func(key *regexp.Regexp) bool { return key.Match(text) })
}

// notBase64 lets line breaks pass, since encoders wrap their output.
func notBase64(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+/\r\n", r)
}

package source

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"functionapp.dev/operator/internal/language"
)

// PlainText undoes how other systems save text: UTF-16, a byte order mark, and lines that end in CRLF or CR. Anything else stays as it is.
func PlainText(content []byte) []byte {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(content)
		if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) || !IsText(decoded) {
			return content
		}
		content = decoded
	}
	if bytes.Contains(content, []byte{0}) {
		return content // Such as a script with a payload.
	}
	lineEnd := "\r\n"
	if !bytes.Contains(content, []byte("\n")) {
		lineEnd = "\r"
	}
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte(language.BOM)), []byte(lineEnd), []byte("\n"))
}

package pack

import (
	"bytes"
	"path"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language"
)

// lockFiles are read by installers, beside each language's manifest.
var lockFiles = []string{"package-lock.json", "go.sum", "Gemfile.lock", "composer.lock"}

// isCode reports whether a runtime, an installer or a shell reads a file, so that its encoding is no part of its meaning.
func isCode(name string, content []byte, lang language.Language) bool {
	return lang.IsSource(name) || slices.Contains(lockFiles, name) ||
		isManifest(lang, name) ||
		path.Ext(name) == ".sh" || source.IsText(content) && bytes.HasPrefix(bytes.TrimPrefix(content, []byte(language.BOM)), []byte("#!"))
}

// plainText undoes how other systems save text: UTF-16, a byte order mark, and lines that end in CRLF or CR. Anything else stays as it is.
func plainText(content []byte) []byte {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(content)
		if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) || !source.IsText(decoded) {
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

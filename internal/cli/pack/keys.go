package pack

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"functionapp.dev/operator/internal/app/source"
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

func holdsKey(content []byte) bool {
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

func matchesKey(text []byte) bool {
	return slices.ContainsFunc(privateKeys, func(key *regexp.Regexp) bool { return key.Match(text) })
}

// notBase64 lets line breaks pass, since encoders wrap their output.
func notBase64(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+/\r\n", r)
}

func filesWithKeys(files source.Files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !holdsKey(files[name]) })
}

func keyFound(where string) string {
	return where + " holds a private key, which all who can read the app or its code would see"
}

func privateKeyWarnings(files source.Files) (warnings []string) {
	for _, name := range filesWithKeys(files) {
		warnings = append(warnings, "Warning: "+keyFound(name)+"; move it to a Secret")
	}
	return warnings
}

// refuseKeys returns an error if a private key would be packed, in a file, in the settings or in env.
func (f folder) refuseKeys(app map[string]any, env []string) error {
	var errs []error
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); holdsKey([]byte(value)) {
			errs = append(errs, fmt.Errorf("%s; move it to a Secret, or set it in %s and add the line !%[2]s to %s", keyFound("--env "+name), SettingsFile, IgnoreFile))
		}
	}
	settings, err := json.Marshal(app)
	if err != nil {
		return err
	}
	refuse := func(name, cure string) {
		if !f.ignorer.includesByName(name) {
			errs = append(errs, fmt.Errorf("%s; %s, or, to pack it all the same, add the line !%s to %s", keyFound(name), cure, literalPattern.Replace(name), IgnoreFile))
		}
	}
	if len(errs) == 0 && f.settings != nil && holdsKey(settings) {
		refuse(f.settings.Name, "move the value to a Secret")
	}
	for _, name := range filesWithKeys(f.files) {
		refuse(name, "move it to a Secret and leave the file out")
	}
	return errors.Join(errs...)
}

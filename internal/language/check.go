package language

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// BOM is the byte order mark that some editors put at the start of UTF-8.
const BOM = "\ufeff"

// Check judges code without running it.
type Check func(files map[string][]byte, entrypoint string) Findings

// Findings are what a static check learns.
type Findings struct {
	// Failure is a SyntaxError or EntrypointNotFound that would certainly stop the code from loading.
	Failure *v1alpha1.Failure
	// Doubts are syntax errors in files that may never be loaded, such as templates.
	Doubts []v1alpha1.Failure
	// Unfinished says why the check left the code to be judged when it loads.
	Unfinished error
}

// Unit is one parsed source file.
type Unit struct {
	Fault *v1alpha1.Failure
	// Imports are the files that loading this one always loads.
	Imports []string
}

// Judge follows imports from the files that are certainly loaded. The failure is the first
// syntax error on the way, or else badEntrypoint, which may be nil.
func Judge(units map[string]Unit, loaded []string, badEntrypoint *v1alpha1.Failure) Findings {
	var fault *v1alpha1.Failure
	seen := map[string]bool{}
	for queue := slices.Clone(loaded); len(queue) > 0 && fault == nil; queue = queue[1:] {
		if file := queue[0]; !seen[file] {
			seen[file] = true
			fault = units[file].Fault
			queue = append(queue, units[file].Imports...)
		}
	}
	findings := Findings{Failure: cmp.Or(fault, badEntrypoint)}
	for _, file := range slices.Sorted(maps.Keys(units)) {
		if other := units[file].Fault; other != nil && other != fault {
			findings.Doubts = append(findings.Doubts, *other)
		}
	}
	return findings
}

// SyntaxError quotes the text of the line at fault, or of a long line the part around a byte offset.
func SyntaxError(file string, line int, message, text string, offset int) *v1alpha1.Failure {
	const longestQuote, longestMessage = 120, 300
	if start := min(offset-longestQuote/2, len(text)-longestQuote); start > 0 {
		text = "..." + text[start:]
	}
	text = kube.Truncate(printable(text), longestQuote+len("..."))
	message = printable(fmt.Sprintf("%.*s", longestMessage, message))
	if text != "" {
		message += ": " + text
	}
	return &v1alpha1.Failure{Reason: v1alpha1.ReasonSyntaxError, File: file, Line: int32(line), Message: message}
}

// printable keeps the user's text from breaking a log line or sending escape codes to a terminal.
func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
}

// Line returns a line of a file, counting from 1, whichever way its lines end.
func Line(content []byte, number int) string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	for line := range strings.SplitSeq(text, "\n") {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// NoEntrypoint returns an EntrypointNotFound failure. file is empty if the file itself is missing.
func NoEntrypoint(file, format string, args ...any) *v1alpha1.Failure {
	return &v1alpha1.Failure{Reason: v1alpha1.ReasonEntrypointNotFound, File: file, Message: printable(fmt.Sprintf(format, args...))}
}

// TopFiles returns the names in the top folder that end in one of the extensions, sorted.
func TopFiles(files map[string][]byte, extensions ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return strings.Contains(name, "/") || strings.HasPrefix(name, ".") || !slices.Contains(extensions, path.Ext(name))
	})
}

// RequireFile fails unless one of the wanted files exists. top lists the files that do, for the message.
func RequireFile(files map[string][]byte, wanted []string, cure string, top []string) Findings {
	for _, name := range wanted {
		if _, found := files[path.Join(".", name)]; found {
			return Findings{}
		}
	}
	return Findings{Failure: NoEntrypoint("", "there is no %s; %s (the top folder has %s)", wanted[0], cure, List(top, "no source file"))}
}

// List joins names for a message, and keeps it short. If there are no names, it returns the text in none.
func List(names []string, none string) string {
	const most = 8
	if len(names) == 0 {
		return none
	}
	shown := slices.Clone(names)
	for i := range min(len(names), most) {
		shown[i] = fmt.Sprintf("%.80s", names[i])
	}
	return kube.ListNames(shown, most)
}

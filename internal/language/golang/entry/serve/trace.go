//go:build go1.22

package serve

import (
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

// sourceDir starts the path of each of the user's files in a traceback.
var sourceDir = func() string {
	_, file, _, _ := runtime.Caller(0)
	dir, _, _ := strings.Cut(file, "_functionapp/")
	return dir
}()

// reportPanic must be called while the panic is handled.
func reportPanic(call string, cause any) {
	message := "the handler called runtime.Goexit"
	if cause != nil {
		message = fmt.Sprint(cause)
	}
	details := describe(call, message, string(debug.Stack()))
	details["type"], details["message"] = "panic", shorten(message)
	report("exception", details)
}

// reportRunaway shows where a call is, since it is about to cost the worker its life.
func reportRunaway(call string, r *http.Request) {
	all, own := make([]byte, 1<<20), ""
	// Only the request's address among the arguments tells this call's stack from the others.
	serving := regexp.MustCompile(fmt.Sprintf(`serve\.function\.ServeHTTP\(.*%p`, r))
	for _, stack := range strings.Split(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if serving.MatchString(stack) {
			own = stack
		}
	}
	report("stopped", describe(call, "The handler ignores its context.", own))
}

// describe gives the traceback, and the innermost place in it that is the user's.
func describe(call, headline, stack string) fields {
	stack = strings.ReplaceAll(stack, "\t"+sourceDir, "\t")
	details := fields{"call": call, "trace": shorten(headline + "\n" + stack)}
	for _, line := range strings.Split(stack, "\n") {
		file, rest, isPlace := strings.Cut(line, ".go:")
		file, indented := strings.CutPrefix(file, "\t")
		if isPlace && indented && !strings.HasPrefix(file, "/") && !strings.HasPrefix(file, "_") && !strings.HasPrefix(file, "vendor/") {
			number, _, _ := strings.Cut(rest, " ")
			details["file"] = file + ".go"
			details["line"], _ = strconv.Atoi(number)
			break
		}
	}
	return details
}

// shorten leaves out the middle of a long text, with the mark that the guard knows.
func shorten(text string) string {
	if len(text) <= 8000 {
		return text
	}
	return text[:4000] + "[...cut...]" + text[len(text)-4000:]
}

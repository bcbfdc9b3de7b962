// Package worker tells the guard how to run Go code. The build has made that a worker itself, with the sources in ../entry.
package worker

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"functionapp.dev/operator/internal/guard"
)

// Runtime tells the guard how to run the program.
var Runtime = guard.Runtime{Name: "go", Main: "function", Concurrent: true, ExplainCrash: explainCrash}

// explainCrash reads a traceback, because no code of the worker's can recover from a panic in an init function.
func explainCrash(codeDir, output string) guard.LoadError {
	sourceDir, _ := os.ReadFile(filepath.Join(codeDir, "function.root")) // Without it, only the place is missing.
	return readTraceback(strings.TrimSpace(string(sourceDir)), output)
}

var (
	crash = regexp.MustCompile(`(?m)^(?:panic|fatal error): (.*)`)
	frame = regexp.MustCompile(`(?m)^\t(.+\.go):(\d{1,9})\b`)
)

func readTraceback(sourceDir, output string) (explained guard.LoadError) {
	if cause := crash.FindStringSubmatchIndex(output); cause != nil {
		explained.Message = output[cause[2]:cause[3]] + "; this happened while the package was initialized, before any call"
		output = output[cause[1]:]
	}
	for _, place := range frame.FindAllStringSubmatch(output, -1) {
		file, inSource := strings.CutPrefix(place[1], sourceDir+"/")
		if inSource && sourceDir != "" && !strings.HasPrefix(file, "vendor/") && !strings.Contains(file, guard.FilePrefix) {
			explained.File = file
			explained.Line, _ = strconv.Atoi(place[2])
			break
		}
	}
	return explained
}

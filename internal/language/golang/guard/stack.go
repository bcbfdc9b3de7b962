package main

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// sourceRoot starts the path of each of the user's files in a stack trace.
var sourceRoot = sync.OnceValue(func() string {
	root, _ := readPackageFile("function.root")
	return "\t" + strings.TrimSpace(string(root)) + "/"
})

// stacksThrough returns the stacks of the goroutines that are inside one of the guard's functions.
func stacksThrough(function string) string {
	all := make([]byte, 1<<20)
	var found []string
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if strings.Contains(stack, "."+function+"(") {
			found = append(found, stack)
		}
	}
	return strings.Join(found, "\n\n")
}

// readable names the user's files as the user does.
func readable(stack string) string { return strings.ReplaceAll(stack, sourceRoot(), "\t") }

// placeIn finds the innermost line of the user's own code.
func placeIn(stack string) (file string, line int) {
	for frame := range strings.Lines(stack) {
		place, own := strings.CutPrefix(frame, sourceRoot())
		if !own || strings.HasPrefix(place, "vendor/") || strings.HasPrefix(place, "_functionapp") {
			continue
		}
		place, _, _ = strings.Cut(strings.TrimSpace(place), " +0x")
		file, number, _ := strings.Cut(place, ".go:")
		line, _ := strconv.Atoi(number)
		return file + ".go", line
	}
	return "", 0
}

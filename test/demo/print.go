package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"functionapp.dev/operator/test/load"
)

func heading(format string, args ...any) {
	title := fmt.Sprintf(format, args...)
	fmt.Printf("\n%s\n%s\n", title, strings.Repeat("-", len(title)))
}

func note(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }

func progress(doing string) { note("(%s...)", doing) }

func quote(text string) { fmt.Print(indent(text, "    | ")) }

func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

// tally reads like: 12 × "v1" and 30 × "v2".
func tally(answers load.Answers) string {
	counts := answers.Bodies()
	var parts []string
	for _, body := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d × %q", counts[body], body))
	}
	return strings.Join(parts, " and ")
}

func expect(holds bool, otherwise string, args ...any) {
	if !holds {
		fail(fmt.Sprintf(otherwise, args...))
	}
}

func fail(reason string) {
	fmt.Fprintln(os.Stderr, "error: "+reason)
	os.Exit(1)
}

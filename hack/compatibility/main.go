// Command compatibility fails if the working tree breaks what users of an earlier tree rely on: the CRDs and the
// exported Go API. Run it from the repository's root, as make check-compatibility does.
//
//	compatibility EARLIER_TREE
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const acceptedFile = "hack/compatibility/accepted.txt"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: compatibility EARLIER_TREE")
		os.Exit(2)
	}
	if err := check(os.Args[1], "."); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// check compares two trees of this repository.
func check(before, after string) error {
	inCRDs, crdErr := crdBreaks(before, after)
	inGo, goErr := goBreaks(before, after)
	accepted, err := os.ReadFile(filepath.Join(after, acceptedFile))
	if err := errors.Join(crdErr, goErr, err); err != nil {
		return err
	}
	return judge(slices.Concat(inCRDs, inGo), string(accepted))
}

// judge also refuses an accepted line that matches nothing, or it would excuse a later break.
func judge(breaks []string, acceptedText string) error {
	var accepted []string
	for line := range strings.Lines(acceptedText) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			accepted = append(accepted, line)
		}
	}
	var errs []error
	if found := without(breaks, accepted); len(found) > 0 {
		errs = append(errs, fmt.Errorf("these changes can break users of the commit in hack/baseline:\n\n%s\n\nUndo each, or copy its line to %s and say why",
			strings.Join(found, "\n"), acceptedFile))
	}
	if stale := without(accepted, breaks); len(stale) > 0 {
		errs = append(errs, fmt.Errorf("these lines of %s match no change; remove them:\n\n%s", acceptedFile, strings.Join(stale, "\n")))
	}
	return errors.Join(errs...)
}

// without returns the items that are not among the others.
func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// report gathers breaks, one line each.
type report []string

func (r *report) add(where, format string, args ...any) {
	*r = append(*r, where+": "+strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

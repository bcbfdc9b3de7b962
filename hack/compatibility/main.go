// Command compatibility fails if the working tree breaks what users of an earlier tree rely on: the CRDs and the
// exported Go API. Run it from the repository's root, as make check-compatibility does.
//
//	compatibility EARLIER_TREE
package main

import (
	"errors"
	"fmt"
	"maps"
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
	inCRDs, crdErr := breaksBetween(before, after, readCRDs, (*report).compareCRDs)
	inGo, goErr := breaksBetween(before, after, loadAPI, (*report).comparePackages)
	accepted, err := os.ReadFile(filepath.Join(after, acceptedFile))
	if err := errors.Join(crdErr, goErr, err); err != nil {
		return err
	}
	return checkAccepted(slices.Concat(inCRDs, inGo), string(accepted))
}

// breaksBetween reads the named parts of an API from both trees, and compares those of the same name.
func breaksBetween[T any](before, after string, read func(tree string) (map[string]T, error), compare func(r *report, name string, old, now T)) (report, error) {
	old, err := read(before)
	if err != nil {
		return nil, err
	}
	current, err := read(after)
	if err != nil {
		return nil, err
	}
	var r report
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if now, found := current[name]; found {
			compare(&r, name, old[name], now)
		} else {
			r.add(name, "removed")
		}
	}
	return r, nil
}

// checkAccepted fails on a break that is not accepted. It also fails on an accepted line that matches nothing, which could hide a later break.
func checkAccepted(breaks []string, acceptedText string) error {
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

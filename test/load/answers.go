package load

import (
	"fmt"
	"strings"
	"time"
)

// Answers is the record of a run, or a part of it.
type Answers []Answer

// Where returns the answers that keep accepts.
func (as Answers) Where(keep func(Answer) bool) Answers {
	var kept Answers
	for _, answer := range as {
		if keep(answer) {
			kept = append(kept, answer)
		}
	}
	return kept
}

// Failed returns all that is not a whole 2xx.
func (as Answers) Failed() Answers {
	return as.Where(func(a Answer) bool { return !a.OK() })
}

// From returns the answers of one revision.
func (as Answers) From(revision string) Answers {
	return as.Where(func(a Answer) bool { return a.Revision() == revision })
}

// Since returns the answers to calls that began after t.
func (as Answers) Since(t time.Time) Answers {
	return as.Where(func(a Answer) bool { return a.Start.After(t) })
}

// Revisions counts the answers of each revision.
func (as Answers) Revisions() map[string]int { return as.count(Answer.Revision) }

// Bodies counts the answers with each body.
func (as Answers) Bodies() map[string]int {
	return as.count(func(a Answer) string { return a.Body })
}

func (as Answers) count(key func(Answer) string) map[string]int {
	counts := map[string]int{}
	for _, answer := range as {
		counts[key(answer)]++
	}
	return counts
}

// GomegaString shows the first few of what may be thousands.
func (as Answers) GomegaString() string {
	lines := []string{fmt.Sprintf("%d answers, by revision %v", len(as), as.Revisions())}
	for _, answer := range as[:min(len(as), 10)] {
		lines = append(lines, answer.String())
	}
	return strings.Join(lines, "\n")
}

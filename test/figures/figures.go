// Package figures collects what benchmarks measure, and writes it into docs/benchmarks.md.
//
// A benchmark is a Ginkgo spec whose first label is its topic. The page has one
// table for each topic, between <!-- figures: TOPIC --> and <!-- end -->.
package figures

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
)

// PageVariable names the page to rewrite. Without it, figures are only printed.
const PageVariable = "FIGURES_PAGE"

const (
	rowEntry    = "figure"
	tableHeader = "| | Measured | Target | |\n|---|---|---|---|\n"
)

// Record adds a row to the table of the running spec's topic.
func Record(what string, result any, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	addRow(what, result, target, verdict)
}

// Report adds a row that has no target.
func Report(what string, result any) { addRow(what, result, "", "") }

func addRow(what string, result any, target, verdict string) {
	ginkgo.AddReportEntry(rowEntry, fmt.Sprintf("| %s | %v | %s | %s |\n", what, result, target, verdict), ginkgo.ReportEntryVisibilityNever)
}

// RecordUnder records timings whose median should be under a limit.
func RecordUnder(what string, timings Samples, limit time.Duration) {
	Record(what, timings, fmt.Sprintf("under %g s", limit.Seconds()), timings.Median() < limit)
}

// RecordRatio records timings whose median should be at most a multiple of a baseline's, taken in the same run.
func RecordRatio(what string, timings Samples, most float64, baselineName string, baseline Samples) {
	ratio := float64(timings.Median()) / float64(baseline.Median())
	Record(what, fmt.Sprintf("%v: %.2f×", timings, ratio), fmt.Sprintf("at most %g× %s, %v", most, baselineName, baseline), ratio <= most)
}

// Publish is the body of a ReportAfterSuite. It prints every table, and puts on the page those whose specs all passed.
func Publish(report ginkgo.Report) {
	for _, table := range tablesOf(report) {
		fmt.Printf("\n%s\n%s%s", table.topic, tableHeader, table.rows)
		if path := os.Getenv(PageVariable); path != "" && table.whole {
			gomega.Expect(rewrite(path, table)).To(gomega.Succeed())
		}
	}
}

type table struct {
	topic, rows string
	whole       bool
}

func tablesOf(report ginkgo.Report) []table {
	specs := report.SpecReports.WithLeafNodeType(types.NodeTypeIt)
	// Ginkgo shuffles the specs, and a table should keep its order.
	slices.SortStableFunc(specs, func(a, b types.SpecReport) int { return a.LineNumber() - b.LineNumber() })
	var tables []table
	for _, spec := range specs {
		if len(spec.Labels()) == 0 {
			continue
		}
		at := slices.IndexFunc(tables, func(t table) bool { return t.topic == spec.Labels()[0] })
		if at < 0 {
			at, tables = len(tables), append(tables, table{topic: spec.Labels()[0], whole: true})
		}
		tables[at].whole = tables[at].whole && spec.State == types.SpecStatePassed
		for _, entry := range spec.ReportEntries {
			if entry.Name == rowEntry {
				tables[at].rows += entry.StringRepresentation()
			}
		}
	}
	return slices.DeleteFunc(tables, func(t table) bool { return t.rows == "" })
}

func rewrite(path string, t table) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening, closing := "<!-- figures: "+t.topic+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(string(page), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return fmt.Errorf("%s has no place for this table: add the lines %q and %q", path, opening, closing)
	}
	return os.WriteFile(path, []byte(before+opening+"\n"+tableHeader+t.rows+"\n"+closing+after), 0o644)
}

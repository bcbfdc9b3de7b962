package figures

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/load"
)

func TestOnlyWholeTopicsReachThePage(t *testing.T) {
	RegisterTestingT(t)
	page := filepath.Join(t.TempDir(), "page.md")
	t.Setenv(PageVariable, page)
	const partial = "text\n<!-- figures: partial -->\nold\n<!-- end -->\n"
	Expect(os.WriteFile(page, []byte("<!-- figures: whole -->\nold\n<!-- end -->\n"+partial), 0o600)).To(Succeed())
	spec := func(topic string, line int, state types.SpecState, row string) types.SpecReport {
		return types.SpecReport{
			LeafNodeType: types.NodeTypeIt, LeafNodeLabels: []string{topic}, LeafNodeLocation: types.CodeLocation{LineNumber: line},
			State: state, ReportEntries: types.ReportEntries{{Name: rowEntry, Value: types.WrapEntryValue(row)}},
		}
	}

	Publish(ginkgo.Report{SpecReports: types.SpecReports{
		spec("whole", 2, types.SpecStatePassed, "second\n"), spec("whole", 1, types.SpecStatePassed, "first\n"),
		spec("partial", 3, types.SpecStatePassed, "new\n"), spec("partial", 4, types.SpecStateFailed, ""),
	}})

	Expect(os.ReadFile(page)).To(BeEquivalentTo("<!-- figures: whole -->\n\n" + tableHeader + "first\nsecond\n\n<!-- end -->\n" + partial))
	Expect(rewrite(page, table{topic: "unknown"})).To(MatchError(ContainSubstring("<!-- figures: unknown -->")))
}

func TestACallIsPlottedInTheSecondThatItEnded(t *testing.T) {
	g := NewWithT(t)
	updated := time.Now()
	early := updated.Add(-time.Second)

	p := layOut(updated, []Side{{Answers: load.Answers{
		{Status: http.StatusOK, Start: early},
		{Status: http.StatusOK, Start: updated},
		{Status: http.StatusBadGateway, Start: early, Took: 1500 * time.Millisecond},
	}}})

	g.Expect(p.Panels[0].Bars).To(Equal([]bar{
		{X: 0, Answered: barsHeight / 2},
		{X: p.UpdateX, Answered: barsHeight / 2, Failed: barsHeight / 2},
	}))
}

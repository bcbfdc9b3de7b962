package figures

import (
	_ "embed"
	"html/template"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/onsi/gomega"

	"functionapp.dev/operator/test/load"
)

//go:embed plot.svg.tmpl
var plotSource string

var plotTemplate = template.Must(template.New("plot").Parse(plotSource))

// The plot's measures, in pixels. The template has the rest.
const (
	plotWidth   = 660
	barsHeight  = 90
	panelHeight = 150
)

// Side is one panel of a plot.
type Side struct {
	Name    string
	Answers load.Answers
}

type plot struct {
	Height, Most int
	UpdateX      float64
	BarWidth     float64
	Ticks        []tick
	Panels       []panel
}

type tick struct {
	X      float64
	Second int
}

type panel struct {
	Name             string
	Y, Failed, Calls int
	Bars             []bar
}

// bar stacks one second's failed calls under its answered ones.
type bar struct{ X, Failed, Answered float64 }

// PlotUpdate draws, into a file beside the page, how many calls failed and were answered in each second around an update.
func PlotUpdate(file string, updated time.Time, sides ...Side) {
	var svg strings.Builder
	gomega.Expect(plotTemplate.Execute(&svg, layOut(updated, sides))).To(gomega.Succeed())
	if page := os.Getenv(PageVariable); page != "" {
		gomega.Expect(os.WriteFile(filepath.Join(filepath.Dir(page), file), []byte(svg.String()), 0o644)).To(gomega.Succeed())
	}
}

func layOut(updated time.Time, sides []Side) plot {
	p := plot{Height: len(sides)*panelHeight + 30}
	first, last := 0, 0
	perSecond := make([]map[int]load.Answers, len(sides))
	for i, side := range sides {
		perSecond[i] = map[int]load.Answers{}
		for _, answer := range side.Answers {
			second := int(math.Floor(answer.Start.Add(answer.Took).Sub(updated).Seconds()))
			perSecond[i][second] = append(perSecond[i][second], answer)
			first, last, p.Most = min(first, second), max(last, second), max(p.Most, len(perSecond[i][second]))
		}
	}

	step := plotWidth / float64(last-first+1)
	x := func(second int) float64 { return float64(second-first) * step }
	height := func(calls int) float64 { return barsHeight * float64(calls) / float64(p.Most) }
	p.UpdateX, p.BarWidth = x(0), 0.85*step
	for second := 0; second <= last; second += 10 {
		p.Ticks = append(p.Ticks, tick{X: x(second), Second: second})
	}
	for i, side := range sides {
		each := panel{Name: side.Name, Y: i * panelHeight, Failed: len(side.Answers.Failed()), Calls: len(side.Answers)}
		for second := first; second <= last; second++ {
			answers := perSecond[i][second]
			failed := len(answers.Failed())
			each.Bars = append(each.Bars, bar{X: x(second), Failed: height(failed), Answered: height(len(answers) - failed)})
		}
		p.Panels = append(p.Panels, each)
	}
	return p
}

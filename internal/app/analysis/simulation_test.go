package analysis

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/releasing.md")

// behaviour is how a simulated revision answers. Its latency is log-normal.
type behaviour struct {
	errorRate float64
	median    time.Duration
}

// simulation sends calls through a router that picks a side at random.
type simulation struct {
	*Trial
	random            *rand.Rand
	now               time.Time
	stable, candidate behaviour
	callsPerScrape    int
	candidateCalls    int
}

func simulate(seed int, errorRate float64, callsPerScrape int) *simulation {
	healthy := behaviour{errorRate: errorRate}
	return &simulation{
		Trial: NewTrial(RulesFor(nil)), random: rand.New(rand.NewPCG(uint64(seed), 1)), now: time.Unix(0, 0),
		stable: healthy, candidate: healthy, callsPerScrape: callsPerScrape,
	}
}

func (s *simulation) call(b behaviour, into *Sample) {
	if s.random.Float64() < b.errorRate {
		into.Failed++
		into.Broken++
		return
	}
	into.Answered++
	var took time.Duration
	if b.median > 0 {
		took = time.Duration(float64(b.median) * math.Exp(s.random.NormFloat64()/2))
	}
	for i := len(Bounds) - 1; i >= 0 && took <= Bounds[i]; i-- {
		into.Within[i]++
	}
}

// run sends calls at a weight, and stops early if the candidate is rejected.
func (s *simulation) run(weight int32, calls int) {
	s.SetWeight(weight, s.now)
	for sent := 0; sent < calls && !s.rejected(); sent += s.callsPerScrape {
		var stable, candidate Sample
		for range s.callsPerScrape {
			if s.random.Int32N(100) < weight {
				s.call(s.candidate, &candidate)
				s.candidateCalls++
			} else {
				s.call(s.stable, &stable)
			}
		}
		s.now = s.now.Add(500 * time.Millisecond)
		s.Observe(stable, candidate, s.now)
	}
}

func (s *simulation) rejected() bool { return s.rejection != "" }

// callsToCatch returns, in order, how many of the candidate's calls each run took to reject it.
func callsToCatch(t *testing.T, runs int, weight int32, prepare func(seed int) *simulation) []int {
	t.Helper()
	counts := make([]int, runs)
	for seed := range counts {
		s := prepare(seed)
		s.candidateCalls = 0
		s.run(weight, 5_000_000)
		NewWithT(t).Expect(s.Verdict().Verdict).To(Equal(v1alpha1.VerdictWorse))
		counts[seed] = s.candidateCalls
	}
	slices.Sort(counts)
	return counts
}

func rise(from, by float64, callsPerScrape int) func(int) *simulation {
	return func(seed int) *simulation {
		s := simulate(seed, from, callsPerScrape)
		s.run(0, 300)
		s.candidate.errorRate += by
		return s
	}
}

func TestHealthyCanariesAreRarelyRolledBack(t *testing.T) {
	const canaries = 1000
	var table strings.Builder
	table.WriteString("| Error rate of both | Low traffic | High traffic |\n|---|---|---|\n")
	for row, errorRate := range []float64{0, 0.01, 0.05, 0.2} {
		fmt.Fprintf(&table, "| %g%% |", 100*errorRate)
		for _, load := range []struct{ perScrape, perStep int }{{1, 300}, {250, 2500}} {
			rolledBack := 0
			for seed := range canaries {
				s := simulate(row*canaries+seed, errorRate, load.perScrape)
				s.stable.median, s.candidate.median = 60*time.Millisecond, 60*time.Millisecond
				for _, weight := range []int32{0, 10, 50, 100} {
					s.run(weight, load.perStep)
				}
				if s.rejected() {
					rolledBack++
				}
			}
			NewWithT(t).Expect(rolledBack).To(BeNumerically("<=", canaries/100), "at error rate %g and load %v", errorRate, load)
			fmt.Fprintf(&table, " %d |", rolledBack)
		}
		table.WriteString("\n")
	}
	expectInDocs(t, "false-alarms", table.String())
}

func TestCallsNeededToCatchARise(t *testing.T) {
	var table strings.Builder
	table.WriteString("| Stable's error rate | Weight | +1 point | +5 points | +20 points | +50 points |\n|---|---|---|---|---|---|\n")
	for _, errorRate := range []float64{0, 0.01, 0.05} {
		for _, weight := range []int32{10, 50} {
			fmt.Fprintf(&table, "| %g%% | %d |", 100*errorRate, weight)
			for _, by := range []float64{0.01, 0.05, 0.2, 0.5} {
				counts := callsToCatch(t, 100, weight, rise(errorRate, by, 10))
				fmt.Fprintf(&table, " %d (%d) |", counts[49], counts[94])
			}
			table.WriteString("\n")
		}
	}
	expectInDocs(t, "calls-needed", table.String())
}

// expectInDocs holds the table that follows a marker in the manual to what the simulation gives.
func expectInDocs(t *testing.T, name, table string) {
	t.Helper()
	const page = "../../../docs/releasing.md"
	g := NewWithT(t)
	text, err := os.ReadFile(page)
	g.Expect(err).NotTo(HaveOccurred())
	marker := "<!-- " + name + " -->\n"
	before, rest, found := strings.Cut(string(text), marker)
	g.Expect(found).To(BeTrue(), "%s lacks %s", page, marker)
	documented, after, _ := strings.Cut(rest, "\n\n")
	if *update {
		g.Expect(os.WriteFile(page, []byte(before+marker+table+"\n"+after), 0o644)).To(Succeed())
		return
	}
	g.Expect(documented+"\n").To(Equal(table), "run go test ./internal/app/analysis -update")
}

func TestFailingHalfOfTheCallsIsCaughtWithinForty(t *testing.T) {
	for _, weight := range []int32{1, 10, 25, 50, 100} {
		counts := callsToCatch(t, 3000, weight, rise(0, 0.5, 1))
		NewWithT(t).Expect(counts[2969]).To(BeNumerically("<=", 40), "99th percentile at weight %d", weight)
	}
}

func TestHoursOfHealthHardlyDelayARejection(t *testing.T) {
	for _, c := range []struct {
		errorRate float64
		within    int
	}{{0, 40}, {0.01, 60}} {
		counts := callsToCatch(t, 10, 10, func(seed int) *simulation {
			s := simulate(seed, c.errorRate, 10)
			s.run(10, 10*2*3600*3)
			NewWithT(t).Expect(s.Verdict().Verdict).To(Equal(v1alpha1.VerdictNoWorse))
			s.candidate.errorRate = 0.5
			return s
		})
		NewWithT(t).Expect(slices.Max(counts)).To(BeNumerically("<=", c.within), "after three hours at error rate %g", c.errorRate)
	}
}

func TestOutagesThatHitBothSidesAreNotBlamedOnTheCandidate(t *testing.T) {
	const canaries = 500
	rolledBack := 0
	for seed := range canaries {
		s := simulate(seed, 0, 1)
		for _, weight := range []int32{1, 10, 50, 90} {
			for range 10 {
				now := behaviour{errorRate: []float64{0, 0, 0.3, 1}[s.random.IntN(4)], median: time.Millisecond << s.random.IntN(11)}
				s.stable, s.candidate = now, now
				s.run(weight, 1+s.random.IntN(100))
			}
		}
		if s.rejected() {
			rolledBack++
		}
	}
	NewWithT(t).Expect(rolledBack).To(BeNumerically("<=", canaries/100))
}

// Package soak changes apps at random, under load, while the cluster beneath them is disrupted.
package soak

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// callsPerMinute comes to 100,000 in 20 minutes. On a slow machine, a soak lasts until it has its calls.
const callsPerMinute = 5000

type soak struct {
	seed   int64
	random *rand.Rand
	apps   []*app
	began  time.Time

	rounds     []round
	changes    map[string]int
	footprints footprints
}

// round is one disruption, and the changes made around it.
type round struct {
	began      time.Time
	disruption string
	changes    []string
}

// Run deploys apps into the namespace, soaks them, and returns them. With a length of zero, each disruption happens
// once, which is too short to judge the operator's footprint. The spec must be Serial.
func Run(namespace string, seed int64, length time.Duration) []App {
	s := &soak{seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), changes: map[string]int{}}
	s.apps = startApps(namespace, 2*length+10*time.Minute)
	s.began = time.Now()
	defer s.report()

	for len(s.rounds) == 0 || time.Since(s.began) < length*2/5 {
		for _, d := range shuffled(s.random, slices.Concat(endingTheOperator(), sparingTheOperator)) {
			s.play(d)
		}
	}

	By("leaving one operator process to run, so that a leak can show")
	measure := footprintMeter(namespace)
	s.footprints = footprints{measure()}
	for length > 0 && !s.hasLasted(length) {
		for _, d := range shuffled(s.random, sparingTheOperator) {
			s.play(d)
			s.footprints = append(s.footprints, measure())
		}
	}

	var apps []App
	for _, a := range s.apps {
		a.traffic.Stop()
		apps = append(apps, a.App)
	}
	if length > 0 {
		s.record()
		Expect(s.footprints.flat()).To(Succeed())
	}
	Expect(s.losses()).To(BeEmpty(), "calls were lost")
	return apps
}

func (s *soak) hasLasted(length time.Duration) bool {
	return time.Since(s.began) >= length && s.calls() >= int(callsPerMinute*length.Minutes()) && len(s.footprints) >= fewestFootprints
}

// play makes each app's change just before the disruption or while the cluster recovers, and waits for all of it.
func (s *soak) play(d disruption) {
	By(fmt.Sprintf("round %d, after %d calls: %s", len(s.rounds)+1, s.calls(), d.name))
	s.rounds = append(s.rounds, round{began: time.Now(), disruption: d.name})
	changing := shuffled(s.random, slices.DeleteFunc(slices.Clone(s.apps), func(a *app) bool { return a.steady }))
	early := 1 + s.random.IntN(len(changing))

	s.change(changing[:early])
	time.Sleep(time.Duration(s.random.Int64N(int64(time.Second))))
	awaitRecovery := d.strike(s)
	s.change(changing[early:])
	awaitRecovery()

	for _, a := range s.apps {
		a.awaitRelease()
	}
}

func (s *soak) change(apps []*app) {
	present := &s.rounds[len(s.rounds)-1]
	for _, a := range apps {
		name := a.change(s.random)
		s.changes[name]++
		present.changes = append(present.changes, name+" of "+a.Name)
	}
}

func (s *soak) calls() (count int) {
	for _, a := range s.apps {
		count += len(a.traffic.Answers())
	}
	return count
}

// losses tells of the lost calls by the round in which they ended.
func (s *soak) losses() (reports []string) {
	for _, a := range s.apps {
		byRound := map[int]load.Answers{}
		for _, answer := range a.traffic.Answers().Failed() {
			next, _ := slices.BinarySearchFunc(s.rounds, answer.Start.Add(answer.Took), func(r round, t time.Time) int { return r.began.Compare(t) })
			i := max(next-1, 0)
			byRound[i] = append(byRound[i], answer)
		}
		for _, i := range slices.Sorted(maps.Keys(byRound)) {
			r := s.rounds[i]
			reports = append(reports, fmt.Sprintf("Lost by %s in round %d, from %s (%s; %s): %s",
				a.Name, i+1, r.began.UTC().Format("15:04:05.000"), r.disruption, strings.Join(r.changes, ", "), byRound[i].GomegaString()))
		}
	}
	return reports
}

// report shows the seed and any loss, also when the spec has failed on something else.
func (s *soak) report() {
	headline := fmt.Sprintf("seed %d, %s\n%s", s.seed, s.work(), s.outcome())
	AddReportEntry("Soak", strings.Join(append([]string{headline}, s.losses()...), "\n"))
}

func (s *soak) record() {
	figures.Record(s.work(), s.outcome(), "none lost of 100,000", len(s.losses()) == 0 && s.calls() >= 100_000)
	for _, growth := range s.footprints.growths() {
		figures.Record("The operator's "+growth.name, growth, fmt.Sprintf("at most %.4g", growth.ceiling), growth.flat())
	}
}

func (s *soak) work() string {
	disruptions := map[string]int{}
	for _, r := range s.rounds {
		disruptions[r.disruption]++
	}
	return fmt.Sprintf("%s of %s; %s", time.Since(s.began).Round(time.Second), tally(s.changes), tally(disruptions))
}

func (s *soak) outcome() string {
	var lost int
	var slowest time.Duration
	for _, a := range s.apps {
		lost += len(a.traffic.Answers().Failed())
		for _, answer := range a.traffic.Answers() {
			slowest = max(slowest, answer.Took)
		}
	}
	return fmt.Sprintf("%d of %d calls lost; the slowest took %.3g s", lost, s.calls(), slowest.Seconds())
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d × %s", counts[name], name))
	}
	return strings.Join(parts, ", ")
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

package corpus

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/app/source"
)

var (
	fileCount       = flag.Int("files", 120, "files to take from each language's corpus; 0 takes all")
	corruptionCount = flag.Int("corruptions", 150, "corruptions to try in each language")
	seed            = flag.Uint64("seed", 1, "seed for both")
	nodeModules     = flag.String("node-modules", "../../../test/runtimes/nodejs/node_modules", "the JavaScript corpus")
	otherRoot       = flag.String("root", "", "a folder to read in place of the usual corpus")
)

// corpus reads a seeded choice of the files that are no larger than an app may be.
func (s subject) corpus(t testing.TB, count int) []sample {
	g, root := NewWithT(t), *otherRoot
	if root == "" {
		root = s.root(t)
	}
	var paths []string
	g.Expect(filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "site-packages" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && slices.Contains(s.extensions, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})).To(Succeed())
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })

	var samples []sample
	for _, path := range paths {
		content, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		if len(content) <= source.MaxBytes {
			samples = append(samples, sample{path, filepath.Ext(path), content})
		}
		if count > 0 && len(samples) == count {
			break
		}
	}
	g.Expect(len(samples)).To(BeNumerically(">", 50), "too little code in %s", root)
	return samples
}

func eachSubject(t *testing.T, test func(*testing.T, subject)) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

func TestNoValidFileIsRefused(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		samples := s.corpus(t, *fileCount)
		var refused []sample
		var size int
		for i, r := range s.checked(t, samples) {
			size += len(samples[i].content)
			if r.line > 0 {
				samples[i].origin += fmt.Sprintf(":%d: %s", r.line, r.message)
				refused = append(refused, samples[i])
			}
		}
		var wrong int
		for i, line := range s.judged(t, refused) {
			if line == 0 {
				wrong++
				t.Errorf("refused valid code: %s", refused[i].origin)
			}
		}
		t.Logf("%d files, %d MiB: %d refused, of which the compiler accepts %d", len(samples), size>>20, len(refused), wrong)
	})
}

func TestOneTokenCorruptionsAreRefused(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		originals := s.validOriginals(t)
		random := rand.New(rand.NewPCG(*seed, 1))
		var score score
		for done := 0; done < *corruptionCount; {
			batch := make([]sample, min(1000, *corruptionCount-done))
			for i := range batch {
				batch[i] = corrupt(originals[random.IntN(len(originals))], random)
			}
			score.add(t, batch, s.checked(t, batch), s.judged(t, batch))
			done += len(batch)
		}
		t.Logf("%d corruptions: the compiler refuses %d, and the check %d of those (%.2f%%); "+
			"same line in %d of the %d with a known line; %d valid ones refused", *corruptionCount, score.broken, score.caught,
			100*float64(score.caught)/float64(score.broken), score.sameLine, score.withLine, score.wrong)
		g := NewWithT(t)
		g.Expect(score.broken).To(BeNumerically(">", *corruptionCount/5))
		g.Expect(float64(score.caught)).To(BeNumerically(">=", 0.9*float64(score.broken)))
	})
}

// validOriginals keeps to files of everyday size, which the compilers judge quickly.
func (s subject) validOriginals(t *testing.T) []sample {
	samples := slices.DeleteFunc(s.corpus(t, *fileCount), func(each sample) bool {
		return len(each.content) < 200 || len(each.content) > 64<<10
	})
	samples = samples[:min(len(samples), max(*corruptionCount/5, 1))]
	var valid []sample
	for i, line := range s.judged(t, samples) {
		if line == 0 {
			valid = append(valid, samples[i])
		}
	}
	return valid
}

type score struct{ broken, caught, withLine, sameLine, wrong int }

func (s *score) add(t *testing.T, samples []sample, refusals []refusal, lines []int) {
	for i, line := range lines {
		switch r := refusals[i]; {
		case line == 0 && r.line > 0:
			s.wrong++
			t.Errorf("refused valid code: %s; line %d: %s", samples[i].origin, r.line, r.message)
		case line != 0 && r.line == 0:
			s.broken++
			t.Logf("left to load time: %s", samples[i].origin)
		case line != 0:
			s.broken++
			s.caught++
			if line > 0 {
				s.withLine++
			}
			if line == r.line {
				s.sameLine++
			}
		}
	}
}

// tokens splits any of the languages roughly, and shares nothing with the parsers under test. Indentation is a token.
var tokens = regexp.MustCompile(`(?m)^[ \t]+|\w+|"[^"\n]*"|'[^'\n]*'|[-+*/%&|^<>=!:]+|\S`)

// corrupt deletes, doubles or replaces one token, or puts another before it.
func corrupt(original sample, random *rand.Rand) sample {
	content := original.content
	spans := tokens.FindAllIndex(content, -1)
	at, from := spans[random.IntN(len(spans))], spans[random.IntN(len(spans))]
	token, other := string(content[at[0]:at[1]]), string(content[from[0]:from[1]])
	replacement := []string{"", token + " " + token, other, other + " " + token}[random.IntN(4)]
	return sample{
		origin: fmt.Sprintf("%s with %q as %q in %q", original.origin, token, replacement,
			content[max(at[0]-30, 0):min(at[1]+30, len(content))]),
		extension: original.extension,
		content:   slices.Concat(content[:at[0]], []byte(replacement), content[at[1]:]),
	}
}

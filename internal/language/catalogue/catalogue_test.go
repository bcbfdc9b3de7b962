package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/language/workers"
)

func TestLanguagesAreFoundHoweverTheyAreSpelled(t *testing.T) {
	g := NewWithT(t)
	for spelling, want := range map[string]string{
		"python": "python", "Python3": "python", "NodeJS": "nodejs", "node": "nodejs", "JavaScript": "nodejs",
		"": "", "cobol": "",
	} {
		found, ok := Find(spelling)
		g.Expect(found.Name).To(Equal(want), spelling)
		g.Expect(ok).To(Equal(want != ""), spelling)
	}
}

func TestTheGuardKnowsEveryLanguagesWorker(t *testing.T) {
	g := NewWithT(t)
	digests := map[string]bool{}
	for _, l := range languages {
		found, known := workers.Find(l.Name)
		g.Expect(known).To(BeTrue(), l.Name)
		g.Expect(found.Digest()).To(Equal(l.Worker.Digest()), l.Name)
		digests[found.Digest()] = true
	}
	g.Expect(digests).To(HaveLen(len(languages)), "a digest covers the worker")
}

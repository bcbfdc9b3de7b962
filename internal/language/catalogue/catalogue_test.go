package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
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

func TestUsersTextReachesOnlyTheGuardsSettings(t *testing.T) {
	g := NewWithT(t)
	const text = "users-text"
	config := guard.Config{App: text, Version: text, Entrypoint: text, SecretEnv: []string{text}}
	for _, l := range languages {
		for name, content := range l.Guard(config) {
			g.Expect(name).To(HavePrefix(language.ReservedPrefix))
			if name != language.ReservedPrefix+".json" {
				g.Expect(string(content)).NotTo(ContainSubstring(text), name)
			}
		}
		g.Expect(l.Container(config).Command).NotTo(ContainElement(ContainSubstring(text)))
	}
}

func TestTheKubeletFindsNothingToExpandInACommand(t *testing.T) {
	g := NewWithT(t)
	for _, l := range languages {
		g.Expect(l.Container(guard.Config{}).Command).NotTo(ContainElement(MatchRegexp(`\$\$|\$\(\w+\)`)), l.Name)
	}
}

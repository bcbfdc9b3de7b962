package python

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestDependenciesComeFromPyproject(t *testing.T) {
	for pyproject, want := range map[string]string{
		"\ufeff[project]\r\ndependencies = [ # a note\r\n  'a>=1; os_name==\"posix\"', \"b[c]\"]\r\n":                                          `a>=1; os_name=="posix"` + "\nb[c]",
		"[tool.poetry.dependencies]\npython = '^3.12'\na = '^1.2'\nb = '^0.3.1'\nc = '~2.1.4'\nd = {version = '*', extras = ['e']}\nf = '1.0'": "a>=1.2,<2\nb>=0.3.1,<0.4\nc>=2.1.4,<2.2\nd[e]\nf==1.0",
		"[tool.poetry.dependencies]\na = {git = 'b'}":                                                                                          "ERROR: a in pyproject.toml has no plain version; list it under [project] or in requirements.txt",
		"[project]\ndependencies = ['a' 'b']":                                                                                                  "ERROR: pyproject.toml is not valid: Unclosed array (at line 2, column 21)",
	} {
		g, folder := NewWithT(t), t.TempDir()
		g.Expect(build.ManifestOf(map[string][]byte{"requirements.txt": []byte("# none"), "PyProject.toml": []byte(pyproject)})).To(Equal("pyproject.toml"))
		g.Expect(os.WriteFile(filepath.Join(folder, "pyproject.toml"), []byte(pyproject), 0o600)).To(Succeed())
		command := exec.Command("sh", "-ec", `pip3() { cat "$3"; }`+"\n"+build.Script)
		command.Dir = folder
		output, _ := command.CombinedOutput()
		g.Expect(strings.TrimSpace(string(output))).To(Equal(want))
	}
}

func TestAPyprojectWithNoDependenciesNeedsNoBuild(t *testing.T) {
	NewWithT(t).Expect(build.NeededBy(map[string][]byte{"pyproject.toml": []byte("[project]\ndependencies = []\n[tool.ruff]\nselect = ['E']")})).To(BeFalse())
}

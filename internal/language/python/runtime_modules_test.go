package python

import (
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryStandardModuleIsTaken(t *testing.T) {
	g := NewWithT(t)
	names, err := exec.Command("python3", "-c", "import sys; print(*sorted(sys.stdlib_module_names))").Output()
	g.Expect(err).NotTo(HaveOccurred(), "`make test` puts Python 3.13 on PATH")
	g.Expect(strings.Fields(standardModules)).To(Equal(strings.Fields(string(names))))
}

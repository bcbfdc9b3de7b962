package manager

import (
	"math"
	"runtime/debug"
	"testing"

	. "github.com/onsi/gomega"
)

func TestGoGetsAShareOfTheContainersMemoryUnlessGOMEMLIMITIsSet(t *testing.T) {
	const untouched = math.MaxInt64
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(untouched))
	for _, c := range []struct {
		container, gomemlimit string
		want                  int64
	}{{"1000000000", "", 800000000}, {"1000000000", "off", untouched}, {"", "", untouched}, {"0", "", untouched}, {"1Gi", "", untouched}} {
		t.Setenv("MEMORY_LIMIT", c.container)
		t.Setenv("GOMEMLIMIT", c.gomemlimit)
		SetMemoryLimit()
		NewWithT(t).Expect(debug.SetMemoryLimit(untouched)).To(Equal(c.want), "%+v", c)
	}
}

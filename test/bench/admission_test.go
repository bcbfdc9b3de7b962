package bench

import (
	"fmt"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
)

const (
	pythonUnit = `def step_%d(items, limit=10, *, key=None):
    totals = {item.name: item.price * 1.2 for item in items if item.count > limit}
    for name, total in sorted(totals.items(), key=key):
        if total >= limit and not name.startswith("x"):
            yield f"{name}: {total:.2f}", [total, len(name) - 1]

`
	nodeUnit = `async function step%d(items, { limit = 10, key } = {}) {
  const totals = items.filter((item) => item.count > limit).map((item) => [item.name, item.price * 1.2]);
  for (const [name, total] of totals.sort(key)) {
    if (total >= limit && !/^x/.test(name)) await send({ name, text: name + ": " + total.toFixed(2) });
  }
}
`
)

var _ = DescribeTable("Admitting 200 KiB of code", Label("admission"),
	func(language string, inline func(string) Option, unit, handler string) {
		const rounds = 300
		namespace := NewNamespace("admission")
		var code strings.Builder
		for code.Len() < 200<<10 {
			fmt.Fprintf(&code, unit, code.Len())
		}
		code.WriteString(handler)
		create := func(text string) error {
			return K8s.Create(Ctx, BuildApp(namespace, "big", inline(text)), client.DryRunAll)
		}
		Expect(create(code.String()+"\n)")).To(MatchError(ContainSubstring("SyntaxError")), "the webhook should read to the end")

		quickBefore, allBefore := admissionsSoFar()
		for range rounds {
			Expect(create(code.String())).To(Succeed())
		}

		quick, all := admissionsSoFar()
		quick, all = quick-quickBefore, all-allBefore
		Expect(all).To(BeNumerically(">=", rounds))
		figures.Record("Admission of 200 KiB, as the API server times it, "+language,
			fmt.Sprintf("%d of %d within 0.1 s", quick, all), "p99 under 0.1 s", 100*quick >= 99*all)
	},
	Entry("Python", "Python", Python, pythonUnit, `def main(): return "hi"`),
	Entry("Node.js", "Node.js", Node, nodeUnit, `module.exports = () => "hi";`),
)

// admissionsSoFar reads the API server's histogram of its calls to the operator's webhook: those within 0.1 s, and all.
func admissionsSoFar() (quick, all int) {
	GinkgoHelper()
	for line := range strings.Lines(Kubectl("get", "--raw", "/metrics")) {
		series, value, _ := strings.Cut(strings.TrimSpace(line), "} ")
		if !strings.HasPrefix(series, "apiserver_admission_webhook_admission_duration_seconds_bucket") || !strings.Contains(series, "functionapp.dev") {
			continue
		}
		count, err := strconv.Atoi(value)
		Expect(err).NotTo(HaveOccurred())
		if strings.HasSuffix(series, `le="0.1"`) {
			quick += count
		} else if strings.HasSuffix(series, `le="+Inf"`) {
			all += count
		}
	}
	return quick, all
}

package bench

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

// The time is that of the whole request, so it includes the API server's own work on 200 KiB.
var _ = DescribeTable("Admitting 200 KiB of code", Label("admission"),
	func(language string, inline func(string) Option, unit, handler string) {
		const rounds, target = 300, 100 * time.Millisecond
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

		var timings samples
		for range rounds {
			start := time.Now()
			Expect(create(code.String())).To(Succeed())
			timings = append(timings, time.Since(start))
		}

		p99 := slices.Sorted(slices.Values(timings))[rounds*99/100-1]
		record("Dry-run create of 200 KiB, "+language, fmt.Sprintf("%v: p99 %.3g s", timings, p99.Seconds()), "p99 under 0.1 s", p99 < target)
	},
	Entry("Python", "Python", Python, pythonUnit, `def main(): return "hi"`),
	Entry("Node.js", "Node.js", Node, nodeUnit, `module.exports = () => "hi";`),
)

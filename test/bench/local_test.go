package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"functionapp.dev/operator/test/figures"
	"functionapp.dev/operator/test/load"
)

var _ = DescribeTable("A save under kubectl fnapp run", Label("local"),
	func(ctx SpecContext, language, file, code string) {
		const saves = 20
		folder := GinkgoT().TempDir()
		save := func(version int) {
			Expect(os.WriteFile(filepath.Join(folder, file), fmt.Appendf(nil, code, version), 0o644)).To(Succeed())
		}
		save(0)
		running, err := gexec.Start(exec.Command("kubectl-fnapp", "run", folder, "--name=hello", "--port=0"), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { running.Interrupt().Wait() })
		Eventually(running.Err).Should(gbytes.Say(`Serving .*\n`))
		request := load.Request{URL: string(regexp.MustCompile(`http://\S+`).Find(running.Err.Contents()))}

		var timings figures.Samples
		for version := 1; version <= saves; version++ {
			timings = append(timings, timed(func() {
				save(version)
				Eventually(func() string {
					answer := load.Call(ctx, request)
					Expect(answer.OK()).To(BeTrue(), "no call may be lost: %v", answer)
					return answer.Body
				}).WithPolling(10 * time.Millisecond).Should(Equal(fmt.Sprint("v", version)))
			}))
		}
		figures.RecordUnder("A save to its first answer, "+language, timings, time.Second)
	},
	Entry("Python", "Python", "main.py", `def main(): return "v%d"`),
	Entry("Node.js", "Node.js", "main.js", `module.exports = async () => "v%d";`),
)

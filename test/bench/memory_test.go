package bench

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

var _ = It("The guard's memory after load", Label("memory", "guard"), func() {
	body := strings.Repeat("x", 8000)
	app := Deploy(NewNamespace("memory"), "app", node.saying(body))
	Expect(load.Start(load.Request{URL: app.URL(), Body: body}, load.Options{Clients: 40, Calls: 5000}).Wait().Failed()).To(BeEmpty())

	pod := app.Pods()[0]
	status := Kubectl("exec", "--namespace="+pod.Namespace, pod.Name, "--container="+pod.Labels[fissionv1.ENVIRONMENT_NAME], "--", "cat", "/proc/1/status")
	Expect(status).To(HavePrefix("Name:\tguard\n"))
	resident := mebibytes(status, "VmRSS")
	figures.Record("The guard's resident memory after 5,000 calls",
		fmt.Sprintf("%.1f MiB; %.1f MiB at its peak", resident, mebibytes(status, "VmHWM")), "under 15 MiB", resident < 15)
})

// mebibytes reads a figure, such as VmRSS, from a process's status in /proc.
func mebibytes(status, figure string) float64 {
	GinkgoHelper()
	found := regexp.MustCompile(figure + `:\s*(\d+) kB`).FindStringSubmatch(status)
	Expect(found).NotTo(BeNil(), status)
	kib, err := strconv.ParseFloat(found[1], 64)
	Expect(err).NotTo(HaveOccurred())
	return kib / 1024
}

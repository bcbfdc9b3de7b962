package bench

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
)

// operatorMemory returns what reads a figure of the operator's process in MiB, such as VmRSS, from its node's /proc.
func operatorMemory(beside App) func(figure string) float64 {
	GinkgoHelper()
	pod := &corev1.Pod{ObjectMeta: Named(beside.Namespace, "watcher"), Spec: corev1.PodSpec{
		HostPID: true, NodeName: OperatorPods()[0].Spec.NodeName, TerminationGracePeriodSeconds: new(int64(1)),
		Containers: []corev1.Container{{Name: "shell", Image: beside.Status().Instances[0].Image, Command: []string{"sleep", "3600"}}},
	}}
	Create(pod)
	Kubectl("wait", "--for=condition=Ready", "pod/"+pod.Name, "--namespace="+pod.Namespace, "--timeout="+WaitTimeout.String())
	return func(figure string) float64 {
		GinkgoHelper()
		return mebibytes(Kubectl("exec", "--namespace="+pod.Namespace, pod.Name, "--", "sh", "-c", "cat /proc/$(pidof manager)/status"), figure)
	}
}

var _ = DescribeTable("Deploying an archive of 50 MiB", Label("archive"), Serial,
	func(format string, pack func(...archives.File) []byte, smallFiles int) {
		app := Deploy(NewNamespace("archive"), "shop", PythonSaying("inline", 0))
		const smallSize = 4 << 10
		files, answer := LargePythonApp(50<<20 - smallFiles*smallSize)
		for i, noise := 0, archives.Noise(smallFiles*smallSize); i < smallFiles; i++ {
			files = append(files, archives.File{Name: fmt.Sprintf("shop-1.0/vendor/library-%d/lib/module-%d.txt", i/50, i), Text: noise[i*smallSize:][:smallSize]})
		}
		code := NewArchiveHost(app).Publish("shop", pack(files...))

		// The kernel's peak is that of the process's whole life.
		RestartOperator()
		memory := operatorMemory(app)
		app.Edit(PythonSaying("warm", 0)).WaitReady()
		before := memory("VmRSS")
		took := timed(func() { app.Edit(code).WaitReady() })
		growth := memory("VmHWM") - before
		Expect(app.Call()).To(Say(answer))
		figures.Record("The operator's memory for a 50 MiB "+format,
			fmt.Sprintf("+%.1f MiB on %.0f MiB, Ready in %.1f s", growth, before, took.Seconds()), "under +30 MiB", growth < 30)
	},
	Entry("zip", "zip", archives.Zip, 0),
	Entry("tar.gz", "tar.gz", archives.TarGz, 0),
	Entry("many files", "zip of 10,000 files", archives.Zip, 10_000),
)

package bench

import (
	"context"
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/plainfission"
)

var _ = DescribeTable("Deploying, beside hand-written Fission objects", Label("deploy", "guard"),
	func(language, file string, inline func(string) Option, code, badImport string) {
		const rounds = 5
		namespace := NewNamespace("deploy")
		// This also gets the namespace onboarded and the image unpacked before anything is timed.
		image := Deploy(namespace, "first", inline(code)).Status().Instances[0].Image

		var plain, operator, broken figures.Samples
		for round := range rounds {
			function := plainfission.Function{Namespace: namespace, Name: fmt.Sprint("plain-", round), Image: image, File: file, Code: code}
			objects, err := function.Objects()
			Expect(err).NotTo(HaveOccurred())
			plain = append(plain, timed(func() {
				for _, object := range objects {
					Create(object)
				}
				waitForAnswer(RouterURL + function.Path())
			}))
			var app App
			operator = append(operator, timed(func() {
				app = NewApp(namespace, fmt.Sprint("app-", round), inline(code))
				waitForAnswer(app.URL())
			}))
			broken = append(broken, timed(func() {
				NewApp(namespace, fmt.Sprint("broken-", round), inline(badImport+"\n"+code)).WaitReason(v1alpha1.ReasonLoadFailed)
			}))

			Expect(K8s.Delete(Ctx, &fissionv1.Function{ObjectMeta: Named(namespace, function.Name)})).To(Succeed())
			Expect(K8s.DeleteAllOf(Ctx, &v1alpha1.FunctionApp{}, client.InNamespace(namespace))).To(Succeed())
			WaitGone(app.Object())
		}

		figures.RecordRatio("Apply to first answer, "+language, operator, 1.25, "plain Fission", plain)
		figures.RecordRatio("Apply to a bad import named in status, "+language, broken, 1.25, "plain Fission's first answer", plain)
	},
	Entry("Python", "Python", "main.py", Python, `def main(): return "hi"`, "import no_such_module"),
	Entry("Node.js", "Node.js", "main.js", Node,
		`module.exports = async (context) => ({ status: 200, body: "hi" });`, `require("no-such-module");`),
)

// waitForAnswer returns with the first good answer. Calls overlap, because the
// router holds one that comes too early for longer than it has to.
func waitForAnswer(url string) {
	GinkgoHelper()
	ctx, done := context.WithTimeout(Ctx, WaitTimeout)
	defer done()
	for ctx.Err() == nil {
		go func() {
			if load.Call(ctx, load.Request{URL: url}).OK() {
				done()
			}
		}()
		select {
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond):
		}
	}
	Expect(ctx.Err()).To(MatchError(context.Canceled), "%s should answer", url)
}

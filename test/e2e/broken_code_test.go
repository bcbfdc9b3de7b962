package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

type breakage struct {
	files map[string]v1alpha1.FileText
	// want.Message is a part of the message.
	want v1alpha1.Failure
}

var pythonBreakages = []breakage{{
	files: map[string]v1alpha1.FileText{
		"main.py":     "from lib.util import text\n\ndef main():\n    return text()\n",
		"lib/util.py": "import os\n\ndef text(:\n    return 'hi'\n",
	},
	want: v1alpha1.Failure{Reason: v1alpha1.ReasonSyntaxError, File: "lib/util.py", Line: 3, Message: "syntax"},
}, {
	files: map[string]v1alpha1.FileText{"main.py": "GREETING = 'hi'\n"},
	want:  v1alpha1.Failure{Reason: v1alpha1.ReasonEntrypointNotFound, File: "main.py", Message: "main"},
}, {
	files: map[string]v1alpha1.FileText{"main.py": "import os\nimport no_such_module\n\ndef main():\n    return 'hi'\n"},
	want:  v1alpha1.Failure{Reason: v1alpha1.ReasonLoadFailed, File: "main.py", Line: 2, Message: "no_such_module"},
}}

var nodeBreakages = []breakage{{
	files: map[string]v1alpha1.FileText{
		"main.js":     "const text = require('./lib/util.js');\nmodule.exports = async (context) => ({ status: 200, body: text });\n",
		"lib/util.js": "const a = 1;\n\nconst b = ;\n",
	},
	want: v1alpha1.Failure{Reason: v1alpha1.ReasonSyntaxError, File: "lib/util.js", Line: 3, Message: "Unexpected token"},
}, {
	files: map[string]v1alpha1.FileText{"main.js": "exports.greeting = 'hi';\n"},
	want:  v1alpha1.Failure{Reason: v1alpha1.ReasonEntrypointNotFound, File: "main.js", Message: "export"},
}, {
	files: map[string]v1alpha1.FileText{"main.js": "const os = require('os');\nrequire('no-such-module');\nmodule.exports = () => {};\n"},
	want:  v1alpha1.Failure{Reason: v1alpha1.ReasonLoadFailed, File: "main.js", Line: 2, Message: "no-such-module"},
}}

var _ = Describe("Broken code", Label("broken"), func() {
	DescribeTable("is named by cause, file and line, gets no call, and leaves no Function",
		func(language string, saying func(string, time.Duration) Option, breakages []breakage) {
			app := Deploy(NewNamespace("broken"), "hello", saying("good", 0))
			good := app.Status().Stable
			// The static check would stop most of this before it reached a pod.
			app.Annotate(v1alpha1.SkipStaticCheckAnnotation, "true")
			traffic := app.StartTraffic(3, gentlePause)

			for _, broken := range breakages {
				By(broken.want.Reason)
				status := app.Edit(Files(language, broken.files)).WaitFor(HaveCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue))

				Expect(status).To(HaveReason(broken.want.Reason))
				Expect(status).To(HaveCondition(v1alpha1.ConditionServing, metav1.ConditionTrue))
				Expect(status.Failure.File).To(Equal(broken.want.File))
				Expect(status.Failure.Line).To(Equal(broken.want.Line))
				Expect(status.Failure.Message).To(ContainSubstring(broken.want.Message))
				Expect(status.Instances).To(HaveEach(Or(HaveField("Name", good.FunctionName), HaveField("State", v1alpha1.InstanceRemoving))))
			}
			Eventually(app.Functions).Should(ConsistOf(HaveField("Name", good.FunctionName)))
			Expect(traffic.ExpectNoLoss()).To(HaveEach(Say("good")))

			app.Edit(saying("mended", 0)).WaitReady()
			Expect(app.Call()).To(Say("mended"))
		},
		Entry("Python", "python", PythonSaying, pythonBreakages),
		Entry("Node.js", Label("extended"), "nodejs", NodeSaying, nodeBreakages),
	)

	// Fission has ten workers for the whole cluster, and one waits two minutes for a Function that never gets ready.
	// Thirteen pods that start at once starve a small node's control plane, which other specs do not allow for.
	It("in twelve apps at once does not keep a good one from deploying", Label("extended"), Serial, func() {
		namespace := NewNamespace("twelve")
		var broken []App
		for i := range 12 {
			broken = append(broken, NewApp(namespace, fmt.Sprint("broken-", i), Python("import no_such_module\n\ndef main(): pass\n")))
		}

		good := NewApp(namespace, "good", PythonSaying("good", 0))

		Eventually(good.Status, 90*time.Second).Should(HaveReason(v1alpha1.ReasonDeployed))
		Expect(good.Call()).To(Say("good"))
		for _, app := range broken {
			app.WaitReason(v1alpha1.ReasonLoadFailed)
			Eventually(app.Functions).Should(BeEmpty())
		}
	})
})

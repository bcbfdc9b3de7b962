package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/gitserver"
	. "functionapp.dev/operator/test/harness"
)

func shopSaying(text string) gitserver.Files {
	return gitserver.Files{"services/shop/main.py": "def main():\n    return '" + text + "'\n"}
}

// waitForCommit waits until an app has read a commit, and Ready has a reason.
func waitForCommit(app App, commit, reason string) v1alpha1.FunctionAppStatus {
	GinkgoHelper()
	return app.WaitFor(And(HaveField("Source", And(Not(BeNil()), HaveField("Commit", commit))), HaveReason(reason)))
}

var _ = Describe("Code from Git", Label("git", "extended"), func() {
	DescribeTable("follows pushes, a revert and a force-push under load, and names broken commits", func(scheme string) {
		namespace := NewNamespace("git")
		host := NewGitHost(namespace)
		one := host.Commit(shopSaying("one"))
		app := Deploy(namespace, "shop", host.Code(scheme, "services/shop"))
		first := app.Status().Stable.Revision
		traffic := app.StartTraffic(4, gentlePause)

		By("a push")
		two := host.Commit(shopSaying("two"))
		second := waitForCommit(app, two, v1alpha1.ReasonDeployed).Stable.Revision
		Expect(app.Call()).To(Say("two"))

		By("a commit that does not parse")
		broken := host.Commit(gitserver.Files{"services/shop/main.py": "\ndef main(:\n"})
		Expect(ReadyMessage(waitForCommit(app, broken, v1alpha1.ReasonSyntaxError))).To(And(HavePrefix("main.py:2: "), ContainSubstring("commit "+broken[:7])))

		By("a commit that does not load")
		broken = host.Commit(gitserver.Files{"services/shop/main.py": "import os\n\nimport no_such_module\n\ndef main():\n    return 'three'\n"})
		Expect(ReadyMessage(waitForCommit(app, broken, v1alpha1.ReasonLoadFailed))).To(And(HavePrefix("main.py:3: "), ContainSubstring("commit "+broken[:7])))
		Expect(app.Call()).To(Say("two"))

		By("a revert")
		host.Git("revert", "--no-edit", one+"..HEAD")
		Expect(waitForCommit(app, host.Push(), v1alpha1.ReasonDeployed).Stable.Revision).To(Equal(first))
		Expect(app.Call()).To(Say("one"))

		By("a force-push")
		host.Git("reset", "--hard", one)
		rewritten := host.Commit(shopSaying("rewritten"))
		waitForCommit(app, rewritten, v1alpha1.ReasonDeployed)
		Expect(app.Call()).To(Say("rewritten"))

		traffic.ExpectNoLoss()
		Expect(Kubectl("fnapp", "history", "shop", "--namespace="+namespace)).To(MatchRegexp(second + ` +` + two[:7]))
		Expect(app.Events()).To(ContainElement(HaveField("Message", ContainSubstring("(commit "+rewritten[:7]+") gets all traffic"))))
	}, Entry("over HTTPS", "https"), Entry("over SSH", "ssh"))

	It("restarts and rolls back with the server down, also after a restart of the operator", Serial, func() {
		namespace := NewNamespace("git")
		host := NewGitHost(namespace)
		host.Commit(shopSaying("one"))
		apps := []App{NewApp(namespace, "https", host.Code("https", "services/shop")), NewApp(namespace, "ssh", host.Code("ssh", "services/shop"))}
		first := map[string]string{}
		for _, app := range apps {
			first[app.Name] = app.WaitReady().Stable.Revision
		}
		two := host.Commit(shopSaying("two"))
		for _, app := range apps {
			waitForCommit(app, two, v1alpha1.ReasonDeployed)
		}

		host.Stop()
		RestartOperator()
		for _, app := range apps {
			app.WaitFor(And(HaveCondition(v1alpha1.ConditionSourceUnavailable, metav1.ConditionTrue), HaveCondition(v1alpha1.ConditionServing, metav1.ConditionTrue)))
			expectNewPods(app, "two")
			app.Ask(v1alpha1.RequestRollback, first[app.Name]).WaitReason(v1alpha1.ReasonRolledBack)
			Expect(app.Call()).To(Say("one"))
		}
		Expect(OperatorLog()).NotTo(ContainSubstring(gitserver.Password))
	})
})

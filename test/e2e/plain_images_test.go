package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

// Each app answers with its user, and with the error that it gets when it writes to its root.
var _ = DescribeTable("An image with no server of Fission's runs code, as its own user and with a read-only root", Label("images"),
	func(variant string, code Option) {
		needLocalImages()
		app := Deploy(NewNamespace("plain"), "hello", code, func(spec *v1alpha1.FunctionAppSpec) { spec.Language = variant })
		Expect(app.Post("ping")).To(Say("1000 EACCES"))

		// No field of an app sets this, so the spec does what a policy engine would.
		deployment := &List(&appsv1.DeploymentList{}, app.Owned()...).Items[0]
		Update(deployment, func() {
			for i, container := range deployment.Spec.Template.Spec.Containers {
				if container.Name != "fetcher" {
					deployment.Spec.Template.Spec.Containers[i].SecurityContext = &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)}
				}
			}
		})
		Eventually(app.Post).WithArguments("ping").Should(Say("1000 EROFS"))
	},
	Entry("Python", "python-plain", Python(`import errno, os

def main():
    try:
        os.mkdir("/written")
    except OSError as error:
        return f"{os.getuid()} {errno.errorcode[error.errno]}"
`)),
	Entry("Node.js", Label("extended"), "nodejs-plain", Node(`module.exports = async () => {
  const error = await require("node:fs/promises").mkdir("/written").catch((error) => error);
  return { status: 200, body: process.getuid() + " " + error.code };
};`)),
)

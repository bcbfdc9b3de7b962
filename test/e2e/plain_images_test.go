package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "functionapp.dev/operator/test/harness"
)

// Each app answers with its user, and with the error that it gets when it writes to its root.
var _ = DescribeTable("An image with no server of Fission's runs code, as its own user and with a read-only root", Label("images"),
	func(variant string, code Option) {
		needLocalImages()
		app := Deploy(NewNamespace("plain"), "hello", code, Settings("{language: "+variant+", pod: {securityContext: {readOnlyRootFilesystem: true}}}"))
		Expect(app.Post("ping")).To(Say("1000 EROFS"))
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

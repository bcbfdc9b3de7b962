package bench

import (
	"fmt"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/plainfission"
)

// hello is a function that says one word, with or without the guard.
type hello struct {
	name, language, file string
	// code has a %q for the word.
	code string
	// entrypoint is for the stock runtimes that find none by themselves.
	entrypoint string
}

var (
	python = hello{name: "Python", language: "python", file: "main.py", code: `def main(): return %q`}
	node   = hello{name: "Node.js", language: "nodejs", file: "main.js", code: `module.exports = async (context) => ({ status: 200, body: %q });`}
	golang = hello{name: "Go", language: "go", file: "main.go", entrypoint: "Handler",
		code: "package main\nimport \"net/http\"\nfunc Handler(w http.ResponseWriter, r *http.Request) { w.Write([]byte(%q)) }"}
	ruby = hello{name: "Ruby", language: "ruby", file: "main.rb", entrypoint: "handler", code: "def handler\n  %q\nend"}
	perl = hello{name: "Perl", language: "perl", file: "main.pl", code: "sub { return %q }"}
	php  = hello{name: "PHP", language: "php", file: "main.php", entrypoint: "main.php::handler",
		code: `<?php function handler($context) { $context["response"]->getBody()->write(%q); }`}
)

var hellos = []TableEntry{
	Entry("Python", python),
	Entry("Node.js", node),
	Entry("Go", golang),
	Entry("Ruby", ruby),
	Entry("Perl", perl),
	Entry("PHP", php),
}

// with returns the function with other code.
func (h hello) with(code string) hello {
	h.code = code
	return h
}

func (h hello) saying(word string) Option {
	return Files(h.language, map[string]v1alpha1.FileText{h.file: v1alpha1.FileText(fmt.Sprintf(h.code, word))})
}

// deployBeside makes a plain Fission function that says "hi", with the app's image, resources and timeout, and returns its URL.
// Its Environment is a pool if that is given a name.
func (h hello) deployBeside(app App, pool string) string {
	GinkgoHelper()
	plain := plainfission.Function{
		Namespace: app.Namespace, Name: "plain", Pool: pool, Image: app.Status().Instances[0].Image, File: h.file, Code: fmt.Sprintf(h.code, "hi"),
	}
	objects, err := plain.Objects()
	Expect(err).NotTo(HaveOccurred())
	h.prepare(plain, objects[0].(*fissionv1.Environment), objects[1].(*fissionv1.Package))
	function := objects[2].(*fissionv1.Function)
	function.Spec.Package.FunctionName = h.entrypoint
	function.Spec.FunctionTimeout = int(app.Get().Spec.Timeout.Or(0).Seconds())
	Create(function)
	Create(objects[3])
	return RouterURL + plain.Path()
}

func (h hello) prepare(plain plainfission.Function, environment *fissionv1.Environment, pkg *fissionv1.Package) {
	GinkgoHelper()
	environment.Spec.Resources = quota.Resources(nil, nil) // A CPU limit slows a start.
	switch h.language {
	case "go":
		environment.Spec.Builder = fissionv1.Builder{Image: strings.Replace(plain.Image, "go-env", "go-builder", 1), Command: "build"}
		pkg.Spec.Source, pkg.Spec.Deployment = pkg.Spec.Deployment, fissionv1.Archive{}
	case "perl":
		// The stock server knows only Fission's first protocol, and one bare file.
		environment.Spec.Version, pkg.Spec.Deployment.Literal = 1, []byte(plain.Code)
	}
	Create(environment)
	Create(pkg)
	// A plugin is built from a cold cache.
	Eventually(func() (fissionv1.BuildStatus, error) {
		err := K8s.Get(Ctx, client.ObjectKeyFromObject(pkg), pkg)
		return pkg.Status.BuildStatus, err
	}, 3*WaitTimeout).Should(Or(BeEquivalentTo(fissionv1.BuildStatusNone), BeEquivalentTo(fissionv1.BuildStatusSucceeded)))
}

package bench

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/plainfission"
)

// hello is a function that says "hi", with or without the guard.
type hello struct {
	language, file, code string
	// entrypoint is for the stock runtimes that find none by themselves.
	entrypoint string
}

var _ = DescribeTable("A warm GET, beside plain Fission", Label("overhead"),
	func(name string, function hello) {
		const warmUp, rounds = 500, 2000
		app := Deploy(NewNamespace("overhead"), "guarded",
			Files(function.language, map[string]v1alpha1.FileText{function.file: v1alpha1.FileText(function.code)}))
		plainURL := function.deployBeside(app)

		// One connection, so that both go through the same router.
		caller := &http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}, Timeout: Patience}
		DeferCleanup(caller.CloseIdleConnections)
		var plain, guarded figures.Samples
		calls := []func(){
			func() { plain = append(plain, timeGET(caller, plainURL)) },
			func() { guarded = append(guarded, timeGET(caller, app.URL())) },
		}
		for range warmUp + rounds {
			// In a fixed order, one could always meet the work that the other left behind.
			for _, i := range rand.Perm(len(calls)) {
				calls[i]()
			}
		}

		base, with := plain[warmUp:].Median(), guarded[warmUp:].Median()
		figures.Record("What the guard adds to a warm GET, "+name,
			fmt.Sprintf("%+.2f ms, %+.1f%% (n=%d)", 1000*(with-base).Seconds(), 100*float64(with-base)/float64(base), rounds),
			fmt.Sprintf("at most 0.3 ms or 5%% of plain Fission's %.2f ms", 1000*base.Seconds()),
			with-base <= max(300*time.Microsecond, base/20))
	},
	Entry("Python", "Python", hello{language: "python", file: "main.py", code: `def main(): return "hi"`}),
	Entry("Node.js", "Node.js", hello{language: "nodejs", file: "main.js",
		code: `module.exports = async (context) => ({ status: 200, body: "hi" });`}),
	Entry("Go", "Go", hello{language: "go", file: "main.go", entrypoint: "Handler",
		code: "package main\nimport \"net/http\"\nfunc Handler(w http.ResponseWriter, r *http.Request) { w.Write([]byte(\"hi\")) }"}),
	Entry("Ruby", "Ruby", hello{language: "ruby", file: "main.rb", entrypoint: "handler", code: "def handler\n  'hi'\nend"}),
	Entry("Perl", "Perl", hello{language: "perl", file: "main.pl", code: "sub { return 'hi' }"}),
	Entry("PHP", "PHP", hello{language: "php", file: "main.php", entrypoint: "main.php::handler",
		code: `<?php function handler($context) { $context["response"]->getBody()->write("hi"); }`}),
)

// timeGET pauses first, so that neither pod is throttled by its CPU limit.
func timeGET(caller *http.Client, url string) time.Duration {
	GinkgoHelper()
	time.Sleep(2 * time.Millisecond)
	start := time.Now()
	response, err := caller.Get(url)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	took := time.Since(start)
	Expect(string(body), err).To(Equal("hi"))
	return took
}

// deployBeside runs the function on plain Fission, with the app's image and resources, and returns its URL.
func (h hello) deployBeside(app App) string {
	GinkgoHelper()
	image, containers := app.Status().Instances[0].Image, app.Pods()[0].Spec.Containers
	resources := containers[slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Image == image })].Resources
	function := plainfission.Function{Namespace: app.Namespace, Name: "plain", Image: image, File: h.file, Code: h.code}
	objects, err := function.Objects()
	Expect(err).NotTo(HaveOccurred())
	environment, pkg := objects[0].(*fissionv1.Environment), objects[1].(*fissionv1.Package)
	environment.Spec.Resources = resources
	objects[2].(*fissionv1.Function).Spec.Package.FunctionName = h.entrypoint
	switch h.language {
	case "go":
		environment.Spec.Builder = fissionv1.Builder{Image: strings.Replace(image, "go-env", "go-builder", 1), Command: "build"}
		pkg.Spec.Source, pkg.Spec.Deployment = pkg.Spec.Deployment, fissionv1.Archive{}
	case "perl":
		// The stock server knows only Fission's first protocol, and one bare file.
		environment.Spec.Version, pkg.Spec.Deployment.Literal = 1, []byte(h.code)
	}

	Create(environment)
	Create(pkg)
	Eventually(func() (fissionv1.BuildStatus, error) {
		err := K8s.Get(Ctx, client.ObjectKeyFromObject(pkg), pkg)
		return pkg.Status.BuildStatus, err
	}).Should(Or(BeEquivalentTo(fissionv1.BuildStatusNone), BeEquivalentTo(fissionv1.BuildStatusSucceeded)))
	for _, object := range objects[2:] {
		Create(object)
	}
	waitForAnswer(RouterURL + function.Path())
	return RouterURL + function.Path()
}

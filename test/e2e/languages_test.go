package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// languageCase is a language's row in the suite. Its code, in testdata/languages, does what the query's "do" names.
type languageCase struct {
	language string
	// library is the file that holds the greeting.
	library string
	// fault is a line that parses, and fails with "bad wiring" when the library is loaded.
	fault string
}

var languageCases = []languageCase{
	{"go", "lib/words.go", `func init() { panic("bad wiring") }`},
	{"nodejs", "lib/words.js", `throw new Error("bad wiring");`},
	{"perl", "lib/Words.pm", `die "bad wiring";`},
	{"php", "lib/words.php", `throw new Exception("bad wiring");`},
	{"python", "lib/words.py", `raise ValueError("bad wiring")`},
	{"ruby", "lib/words.rb", `raise "bad wiring"`},
}

// code returns the language's files, with the library changed by edit.
func (c languageCase) code(edit func(library string) string) Option {
	GinkgoHelper()
	folder, files := os.DirFS(filepath.Join("testdata/languages", c.language)), map[string]v1alpha1.FileText{}
	Expect(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = v1alpha1.FileText(content)
		return err
	})).To(Succeed())
	files[c.library] = v1alpha1.FileText(edit(string(files[c.library])))
	return Files(c.language, files)
}

// The apps share one tenant, so every update below happens in the room that the others leave.
var _ = Describe("Every language, side by side in a restricted tenant with 4 CPUs", Label("languages"), startEarly, Ordered, ContinueOnFailure, func() {
	var tenant Tenant

	BeforeAll(func() {
		tenant = NewTenant("languages", v1alpha1.FunctionTenantSpec{
			Quota:           Quota("limits.cpu", "4", "limits.memory", "8Gi"),
			NamespaceLabels: map[string]v1alpha1.LabelValue{kube.PodSecurityLabel: kube.PodSecurityRestricted},
		}).WaitReady()
		var apps []App
		for _, c := range languageCases {
			if Label("languages", c.language).MatchesLabelFilter(GinkgoLabelFilter()) {
				apps = append(apps, NewApp(tenant.Name, c.language, c.code(strings.Clone), Timeout("3s")))
			}
		}
		for _, app := range apps {
			app.WaitReady()
		}
	})

	for _, c := range languageCases {
		Describe(c.language, Label(c.language), func() {
			var app App
			BeforeEach(func() {
				app = App{Namespace: tenant.Name, Name: c.language}
				DescribeOnFailure(tenant.Name) // The diagnostics that NewTenant registers run only after the last spec.
			})
			describeLanguage(c, &app)
		})
	}
})

func describeLanguage(c languageCase, app *App) {
	It("says hello, from several files", func() {
		Expect(Call(load.Request{URL: app.URL() + "?name=Ada"})).
			To(And(Say("Hello, Ada, from v1"), HaveField("Revision()", app.Status().Stable.Revision)))
	})

	It("meets the restricted Pod Security level", func() {
		Expect(Kubectl("get", "namespace", app.Namespace, "--show-labels")).To(ContainSubstring(kube.PodSecurityLabel + "=restricted"))
		Expect(app.Pods()).To(ConsistOf(HaveField("Spec.SecurityContext.RunAsNonRoot", HaveValue(BeTrue()))))
	})

	It("reads a header, and sets status and headers", func() {
		answer := Call(load.Request{URL: app.URL() + "?do=create", Header: http.Header{"X-Custom": {"yes"}}})
		Expect(answer).To(And(Say("made"), HaveField("Status", http.StatusCreated)))
		Expect(answer.Header.Values("X-Echo")).To(ConsistOf("yes"))
	})

	It("gets a request's body whole", func() {
		for _, body := range []string{"grüße", strings.Repeat("0123456789abcde\n", 1<<16)} {
			answer := Call(load.Request{URL: app.URL() + "?do=echo", Body: body})
			Expect(answer.OK() && answer.Body == body).To(BeTrue(), "%d bytes sent, %d returned: %s", len(body), len(answer.Body), answer)
		}
	})

	It("answers an exception with 500, logs it, and serves on", func() {
		Expect(app.Do("fail")).To(And(
			HaveField("Status", http.StatusInternalServerError), HaveField("Revision()", app.Status().Stable.Revision),
			HaveField("Body", Not(ContainSubstring("cheese")))))
		Eventually(Kubectl).WithArguments("logs", "--namespace="+app.Namespace, "--selector="+v1alpha1.AppLabel+"="+app.Name, "--tail=-1").
			Should(ContainSubstring("out of cheese"))
		Expect(app.Call()).To(Say("Hello, world, from v1"))
	})

	It("answers 504 at the timeout, and serves on", func() {
		Expect(app.Do("overrun")).To(And(
			HaveField("Status", http.StatusGatewayTimeout), HaveField("Body", ContainSubstring(`"limit":"3s"`))))
		Expect(app.Call()).To(Say("Hello, world, from v1"))
		Expect(app.Restarts()).To(BeZero())
	})

	// Without the guard's hold, the router cuts short about 3 in 100 of these.
	It("gives whole replies to fast POSTs", func() {
		const calls = 500
		want := strings.Repeat("x", 8000)
		answers := load.Start(load.Request{URL: app.URL() + "?do=long", Body: "ping"}, load.Options{Clients: 10, Calls: calls}).Wait()
		Expect(answers).To(HaveLen(calls))
		Expect(answers.Where(func(a load.Answer) bool { return !a.OK() || a.Body != want })).To(BeEmpty())
	})

	It("names a load error's file and line, and keeps the old code serving", func() {
		var line int
		app.Edit(c.code(func(library string) string {
			line = strings.Count(library, "\n") + 1
			return library + c.fault + "\n"
		}))
		Expect(app.WaitReason(v1alpha1.ReasonLoadFailed).Failure).To(And(
			HaveField("File", c.library), HaveField("Line", int32(line)), HaveField("Message", ContainSubstring("bad wiring"))))
		Expect(app.Call()).To(Say("Hello, world, from v1"))
	})

	It("loses no call in an update under load", func() {
		traffic := app.StartTraffic(10, 2*gentlePause)
		app.Edit(c.code(strings.NewReplacer("from v1", "from v2").Replace)).WaitReady()

		Expect(traffic.Next(50)).To(HaveEach(Say("Hello, world, from v2")))
		Expect(traffic.ExpectNoLoss().Bodies()).To(And(HaveLen(2), HaveKey("Hello, world, from v1")))
	})
}

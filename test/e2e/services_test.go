package e2e

import (
	"context"
	"net/http"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/examples"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

func needLocalImages() {
	if os.Getenv("FUNCTIONAPP_CLUSTER_DIR") == "" {
		Skip("needs the local cluster's images")
	}
}

// onBusyBox runs a server in an image that has no language.
func onBusyBox(command ...string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Runtime, spec.Server = &v1alpha1.Runtime{Image: "localhost/busybox:local"}, &v1alpha1.Server{Command: command}
	}
}

func expectRoutes(app App) {
	GinkgoHelper()
	examples.ExpectRoutes(Default, "/"+app.Namespace+"/"+app.Name, func(request load.Request) load.Answer {
		request.URL = app.URL() + request.URL
		return Call(request)
	})
}

func updateUnderLoad(app App) {
	GinkgoHelper()
	traffic := StartRequests(examples.Greet(app.URL()), load.Options{Clients: 3, Pause: gentlePause})
	updated := app.Edit(Version("2")).WaitReady().Stable.Revision
	Expect(traffic.Next(20)).To(HaveEach(HaveField("Revision()", updated)))
	traffic.ExpectNoLoss()
}

var _ = Describe("A service that a team already has", Label("services"), func() {
	BeforeEach(needLocalImages)

	DescribeTable("serves all its routes, and is updated under load",
		func(options ...Option) {
			checked := func(spec *v1alpha1.FunctionAppSpec) {
				spec.Checks = []v1alpha1.Check{{Path: "/healthz", Expect: &v1alpha1.Expectation{BodyContains: "ok"}}}
			}
			app := Deploy(NewNamespace("service"), "shop", append(options, checked)...)
			expectRoutes(app)
			updateUnderLoad(app)
		},
		Entry("Flask", Example("python", "flask")),
		Entry("Django, on gunicorn", Label("extended"), Example("python-frameworks", "django")),
		Entry("Fastify, in TypeScript", Label("extended"), Example("nodejs", "fastify")),
		Entry("Rack", Label("extended"), Example("ruby", "rack")),
		Entry("PSGI, from a pool", Label("extended"), Example("perl", "psgi"), Pooled("")),
		Entry("a server in sh", Example("", "shell-server"), onBusyBox("busybox", "nc", "-ll", "-p", "$PORT", "-e", "./answer.sh")),
		Entry("a Go program with its own main", Label("extended"), Example("go", "go-server"),
			Option(func(spec *v1alpha1.FunctionAppSpec) { spec.Server = &v1alpha1.Server{ReadyPath: "/healthz"} })),
	)

	DescribeTable("keeps a WebSocket across an update, for a bounded time",
		func(code Option, toTheEnd bool) {
			app := Deploy(NewNamespace("socket"), "shop", code, Timeout("5s"))
			expectRoutes(app)
			socket := examples.OpenSocket(Default, app.URL())
			DeferCleanup(func() { _ = socket.Close() })
			Expect(socket.Echo("before")).To(Equal("before"))

			updateUnderLoad(app)

			Expect(socket.Echo("after")).To(Equal("after"))
			if toTheEnd {
				Consistently(socket.Echo, 30*time.Second, time.Second).WithArguments("later").Should(Equal("later"))
				Eventually(func() error { _, err := socket.Echo("last"); return err }, time.Minute).Should(HaveOccurred())
			}
		},
		Entry("Express", Example("nodejs", "express"), false),
		Entry("FastAPI", Label("extended"), Example("python-frameworks", "fastapi"), true),
	)

	It("is kept awake by an event stream, which outlives every timeout", Label("extended"), startEarly, func() {
		app := Deploy(NewNamespace("events"), "shop", Example("python-frameworks", "fastapi"), Timeout("2s"), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Scaling = &v1alpha1.Scaling{MinReplicas: new(int32(0)), IdleTimeout: "10s"}
		})
		ctx, hangUp := context.WithCancel(Ctx)
		DeferCleanup(hangUp)
		events := examples.OpenEvents(ctx, Default, app.URL()+"/ticks")
		for end := time.Now().Add(time.Duration(app.Functions()[0].Spec.FunctionTimeout+5) * time.Second); time.Now().Before(end); {
			Expect(events.ReadString('\n')).To(MatchRegexp(`^(data: \d+)?\n$`))
		}
		hangUp()
		Eventually(app.Pods).Should(BeEmpty())
	})

	It("is told that its route reaches only /, and can own the root of a host", func() {
		app := Deploy(NewNamespace("root"), "shop", Example("python", "flask"), Route(v1alpha1.Route{}))
		Expect(ReadyMessage(app.Status())).To(ContainSubstring("set route.prefix and route.stripPrefix"))
		Eventually(app.Events).Should(ContainElement(HaveField("Reason", "RouteReachesOnlyRoot")))

		host := app.Namespace + ".example.com"
		Expect(ReadyMessage(app.Edit(Route(v1alpha1.Route{Host: host, Path: "/"})).WaitReady())).NotTo(ContainSubstring("route.prefix"))
		examples.ExpectRoutes(Default, "", func(request load.Request) load.Answer {
			request.URL, request.Host = RouterURL+request.URL, host
			return Call(request)
		})
		Expect(Call(load.Request{URL: RouterURL + "/greet"}).Status).To(Equal(http.StatusNotFound))
	})

	It("can be an image alone, and is rejected with its last output if it exits", Label("extended"), func() {
		app := Deploy(NewNamespace("image"), "files", onBusyBox("httpd", "-f", "-p", "$PORT", "-h", "/etc"),
			Route(v1alpha1.Route{Prefix: new(true), StripPrefix: new(true)}))
		Expect(Call(load.Request{URL: app.URL() + "/hostname"})).To(Say(app.Pods()[0].Name + "\n"))

		status := app.Edit(onBusyBox("httpd", "-f", "-h", "/nowhere")).WaitReason(v1alpha1.ReasonLoadFailed)
		Expect(ReadyMessage(status)).To(ContainSubstring("its last output was: httpd: can't change directory to '/nowhere'"))
		Expect(Call(load.Request{URL: app.URL() + "/hostname"}).OK()).To(BeTrue())
	})

	It("gets the dependencies in its pyproject.toml, and its own time to load", Label("extended"), startEarly, func() {
		app := NewApp(NewNamespace("model"), "model", Files("python", map[string]v1alpha1.FileText{
			"pyproject.toml": "[project]\nname = 'model'\ndependencies = [\n  'greeting>=1',\n]\n",
			"main.PY":        "import greeting, time\ntime.sleep(65)\ndef main(): return greeting.greet('Ada')",
		}), func(spec *v1alpha1.FunctionAppSpec) { spec.LoadTimeout = "3m" })
		app.WaitReason(v1alpha1.ReasonVerifying)
		Eventually(app.Call, 3*time.Minute, time.Second).Should(Say("Hello, Ada, from greeting 1.0.0"))
	})
})

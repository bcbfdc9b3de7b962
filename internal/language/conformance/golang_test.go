package conformance

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

// A build takes seconds, so these tests steer one sample through its environment.

func goSample(t *testing.T) files {
	code, err := os.ReadFile("testdata/main.go")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return files{"main.go": string(code)}
}

func atInit(action string) option {
	return func(p *pod) {
		p.env, p.config.SecretEnv = []string{"AT_INIT=" + action, "TOKEN=hunter2"}, []string{"TOKEN"}
	}
}

func TestGoFindsEveryKindOfHandler(t *testing.T) {
	t.Parallel()
	for _, entrypoint := range []string{"WithContext", "Mux", "Typed", "main.Boxed"} {
		p := startPod(t, golang, goSample(t), withEntrypoint(entrypoint))
		p.Expect(p.get("/").body).To(Equal("right"), entrypoint)
		p.Expect(p.staticCheck(goSample(t))).To(BeNil())
	}
	for _, entrypoint := range []string{"Number", "Unset"} {
		startPod(t, golang, goSample(t), withEntrypoint(entrypoint)).expectLoadError(guard.LoadError{
			Reason: "EntrypointNotFound", Message: "set entrypoint to one of: Boxed, Handler, Mux, Typed, WithContext"})
	}
}

func TestGoFindsTheOnlyHandlerOfAnOldModuleFromWindows(t *testing.T) {
	t.Parallel()
	code := files{
		"go.mod": asWindowsSaves("module example.com/old\n\ngo 1.13\n"),
		"greet.go": asWindowsSaves(`package main
import "net/http"
func Helper() {}
func Greet(w http.ResponseWriter, r *http.Request) { w.Write([]byte("right")) }
`)}
	p := startPod(t, golang, code)
	p.Expect(p.get("/").body).To(Equal("right"))
	p.Expect(p.staticCheck(code)).To(BeNil())
}

func TestGoReportsWhatGoesWrongInInit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ action, statement, reason, message string }{
		{"panic", `panic("bad `, "LoadFailed", "bad [redacted]; this happened while"},
		{"log.Fatal", "log.Fatal(", "LoadFailed", "no database"},
		{"sleep", "time.Sleep(time.Hour)", "LoadTimeout", "longer than 3s"},
	} {
		t.Run(c.action, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, golang, goSample(t), atInit(c.action), withLoadTimeout(3*time.Second))
			above, _, _ := strings.Cut(goSample(t)["main.go"], "\t\t"+c.statement)
			p.expectLoadError(guard.LoadError{Reason: c.reason, File: "main.go", Line: strings.Count(above, "\n") + 1, Message: c.message})
			p.expectRefusal(p.get("/"), http.StatusServiceUnavailable, "NotLoaded", "")
			p.Expect(p.log()).NotTo(ContainSubstring("hunter2"))
			p.process.Terminate()
			p.Expect(guard.ExplainRestart(p.ended()).Reason).To(Equal("LoadFailed"))
		})
	}
}

// restart starts the container again. Until the guard is back, only the startup probe keeps calls from the empty server.
func (p *pod) restart() {
	p.run()
	p.Eventually(func() string { return p.get("/", guard.ProbeHeader, probeToken).body }).Should(ContainSubstring(`"state"`))
}

func TestGoReportsAnExitInInitAfterTheRestart(t *testing.T) {
	t.Parallel()
	for _, options := range [][]option{{atInit("exit")}, {atInit("exit"), fromPool}} {
		p := startPod(t, golang, goSample(t), options...)
		p.ended()
		p.restart()
		p.expectLoadError(guard.LoadError{Reason: "LoadFailed", Message: "look for an exit"})
	}
}

func TestGoRecoversAPanicAndRedactsIt(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, atInit(""))
	p.Expect(p.get("/?do=fail").body).To(Equal("Internal Server Error\n"))
	p.Eventually(p.log).Should(MatchRegexp(`(?s)refused \[redacted\].*\tmain\.go:\d+`))
	p.Expect(p.try("POST", "/?do=fail_in_stream", nil).err).To(HaveOccurred(), "a cut reply must not look whole")
	p.Expect(p.get("/").body).To(Equal("1"))
}

func TestGoMayReadABodyWhileItAnswers(t *testing.T) {
	t.Parallel()
	p, body := startSample(t, golang), strings.Repeat("0123456789", 20_000)
	p.Expect(p.call("POST", "/?do=echo", strings.NewReader(body)).body).To(Equal(body))
}

func TestGoCodeThatHeedsItsContextKeepsItsProcess(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, withTimeout(500*time.Millisecond))
	p.expectRefusal(p.get("/?do=poll"), http.StatusGatewayTimeout, "Timeout", "500ms")
	p.Expect(p.try("POST", "/?do=endless_stream", nil).err).To(HaveOccurred(), "a cut reply must not look whole")
	p.Expect(p.statusOn(p.upload("/?do=digest", 10))).To(Equal(http.StatusGatewayTimeout), "an upload that stalls")

	p.Consistently(p.log, 3*time.Second).ShouldNot(ContainSubstring("restarting"))
	p.Expect(p.probe().InFlight).To(BeZero())
	p.Expect(p.get("/").body).To(Equal("1"))
}

func TestGoCodeThatIgnoresItsContextCostsARestart(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, withTimeout(2*time.Second))
	kubelet := *p
	kubelet.address = p.health
	probe := func(path string) int { return kubelet.try("GET", path, nil).status }
	p.Eventually(probe).WithArguments("/ready").Should(Equal(http.StatusOK))

	p.expectRefusal(p.get("/?do=ignore_context"), http.StatusGatewayTimeout, "Timeout", "2s")
	p.Eventually(probe).WithArguments("/ready").Should(Equal(http.StatusServiceUnavailable))
	p.Expect(probe("/")).To(Equal(http.StatusOK))
	p.Expect(p.get("/?do=work").body).To(Equal("done"), "calls that are on their way are still served")

	p.Expect(guard.ExplainRestart(p.ended()).Message).To(ContainSubstring("hung past its timeout"))
	p.Expect(p.log()).To(MatchRegexp(`(?s)ignores its context.*\tmain\.go:\d+`))
	p.restart()
	p.Expect(p.get("/").body).To(Equal("1"))
	p.Expect(p.specialize().status).To(Equal(http.StatusOK))
}

func TestGoFinishesCallsBeforeItTerminates(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang)
	finishUpload, running := p.uploadSlowly(), p.begin("/?do=wait")
	p.await("waiting")

	p.process.Terminate()
	p.Consistently(p.process.Exited, 400*time.Millisecond).ShouldNot(BeClosed())
	p.write("go", "")
	p.Expect((<-running).body).To(Equal("done"))
	p.Expect(finishUpload()).To(Equal(http.StatusOK))
	p.Expect(p.ended().ExitCode).To(BeZero())
}

func TestGoCodeFromAPoolHasItsVariablesAtInit(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, fromPool, func(p *pod) { p.config.Env = map[string]string{"GREETING": "from the settings"} })
	p.Expect(p.get("/?do=greeting").body).To(Equal("from the settings"))

	p = startSample(t, golang, fromPool, func(p *pod) {
		p.write("copy/GREETING", "from a file")
		p.config.EnvDirs = []string{p.path("copy"), p.path("absent")}
		p.config.Links = map[string]string{p.path("mounts/api"): p.path("copy")}
	})
	p.Expect(p.get("/?do=greeting").body).To(Equal("from a file"))
	p.Expect(p.read("mounts/api/GREETING")).To(Equal("from a file"))
}

func TestGoCodeFromAPoolIsNamedByFileAndLine(t *testing.T) {
	t.Parallel()
	p := startPod(t, golang, goSample(t), atInit("panic"), fromPool)
	p.Expect(p.path("deployarchive")).To(BeARegularFile())
	p.Expect(p.settled().Error).To(And(HaveField("File", "main.go"), HaveField("Line", Not(BeZero()))))
}

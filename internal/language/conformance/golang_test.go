package conformance

import (
	"debug/elf"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

// A build takes seconds, so these tests steer one sample through its environment.

func goSample(t testing.TB) files {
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

func TestGoFindsTheOnlyHandlerOfAnOldModuleFromWindowsThatHasAMain(t *testing.T) {
	t.Parallel()
	code := files{
		"cli.go":           "package main\nimport \"os\"\nfunc main() { os.Exit(1) }\n",
		"other_windows.go": "package main\nfunc Handler() {}\n",
		"go.mod":           asWindowsSaves("module example.com/old\n\ngo 1.13\n"),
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
		})
	}
}

func TestGoReportsAnExitInInit(t *testing.T) {
	t.Parallel()
	startPod(t, golang, goSample(t), atInit("exit")).expectLoadError(guard.LoadError{Reason: "LoadFailed", Message: "look for an exit"})
}

func TestGoIsBuiltAsAStaticProgramUnlessItNeedsC(t *testing.T) {
	t.Parallel()
	libraries := func(p *pod) []string {
		program, err := elf.Open(p.path("deployarchive/function"))
		p.Expect(err).NotTo(HaveOccurred())
		defer program.Close()
		names, _ := program.ImportedLibraries()
		return names
	}
	p := startSample(t, golang)
	p.Expect(libraries(p)).To(BeEmpty())

	p = startPod(t, golang, files{"main.go": `package main
// int answer() { return 42; }
import "C"
import ("fmt"; "net/http")
func Handler(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, C.answer()) }`})
	p.Expect(p.get("/").body).To(Equal("42"))
	p.Expect(libraries(p)).NotTo(BeEmpty())
}

func TestGoRecoversAPanicAndRedactsIt(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, atInit(""))
	p.expectSampleExceptions()
	p.Expect(p.get("/?do=fail").body).To(Equal("Internal Server Error\n"))
	p.Eventually(p.log).Should(MatchRegexp(`(?s)refused \[redacted\].*\tmain\.go:\d+`))
	p.Expect(p.get("/").body).To(Equal("1"))

	p.expectRefusal(<-p.begin("/?do=fail_in_goroutine"), http.StatusBadGateway, "WorkerFailed", "")
	p.Eventually(p.errors).Should(ContainElement(HaveField("ErrorKind", p.kindAt(guard.Exit, "main.go", `panic("unrecovered")`))))
}

func TestGoMayReadABodyWhileItAnswers(t *testing.T) {
	t.Parallel()
	p, body := startSample(t, golang), strings.Repeat("0123456789", 20_000)
	p.Expect(p.call("POST", "/?do=echo", strings.NewReader(body)).body).To(Equal(body))
}

func TestGoMayAnswerWithoutReadingALongBody(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, withTimeout(time.Hour))
	p.Expect(p.call("POST", "/", strings.NewReader(strings.Repeat("x", 5<<20))).body).To(Equal("1"))
	p.Expect(p.get("/").body).To(Equal("2"))
}

func TestGoCodeThatHeedsItsContextKeepsItsProcess(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, withTimeout(500*time.Millisecond))
	p.expectRefusal(p.get("/?do=poll"), http.StatusGatewayTimeout, "Timeout", "500ms")
	p.Expect(p.try("POST", "/?do=endless_stream", nil).err).To(HaveOccurred(), "a cut reply must not look whole")
	p.Consistently(p.probe, 3*time.Second).Should(HaveField("Restart", BeNil()))
	p.Expect(p.get("/").body).To(Equal("1"))
}

func TestGoCodeThatIgnoresItsContextCostsNoOtherCall(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang, withTimeout(5*time.Second))
	p.expectRefusal(p.get("/?do=ignore_context"), http.StatusGatewayTimeout, "Timeout", "5s")
	other := p.begin("/?do=wait")
	p.Eventually(p.probe).Should(HaveField("Restart", And(Not(BeNil()), HaveField("Reason", guard.Hang))))
	p.write("go", "")
	p.Expect((<-other).body).To(Equal("done"))
	p.Expect(p.get("/").body).To(Equal("1"))
	p.Eventually(p.processes).Should(Equal(1))
	p.Expect(p.log()).To(MatchRegexp(`(?s)ignores its context.*\tmain\.go:\d+`))
	p.Expect(p.errors()).To(ConsistOf(And(HaveField("Type", guard.Timeout), HaveField("File", "main.go"), HaveField("Count", int64(1)))))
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

func TestGoKeepsItsConnectionWhenAHandlerLeavesTheBodyUnread(t *testing.T) {
	t.Parallel()
	p := startSample(t, golang)
	for range 20 {
		p.Expect(p.call("POST", "/", strings.NewReader("unread")).status).To(Equal(http.StatusOK))
	}
	p.Expect(p.log()).NotTo(ContainSubstring("panic"))
}

package conformance

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

// asServer runs a command in place of the language's worker. The pods of these tests share a network, so each gets its own port.
func asServer(readyPath string, command ...string) option {
	return func(p *pod) {
		p.language = p.language.AsServer()
		p.config.Server = &guard.Server{Command: command, ReadyPath: readyPath, HasCode: true, SearchPaths: p.language.Server.SearchPaths}
		_, port, _ := net.SplitHostPort(freeAddress("127.0.0.1"))
		p.env = append(p.env, "PORT="+port)
	}
}

// nodeServer is ready once the file "ready" exists, and closes idle connections at once.
const nodeServer = `let calls = 0;
const server = require("http").createServer((request, response) => {
  if (request.url === "/ready" && !require("fs").existsSync(process.env.VOLUME + "/ready")) response.statusCode = 503;
  if (request.url === "/exit") process.exit(3);
  if (request.url === "/spin") for (;;);
  if (request.url !== "/never") response.end(String(request.url === "/" ? ++calls : JSON.stringify(request.headers)));
  if (request.url === "/close") setImmediate(() => server.closeIdleConnections());
}).listen(process.argv[2], "::1");
process.on("SIGTERM", () => { require("fs").writeFileSync(process.env.VOLUME + "/cleaned-up", ""); process.exit(0); });
`

func TestAGoProgramWithItsOwnMainIsAServer(t *testing.T) {
	t.Parallel()
	startExample(t, golang, "go-server", asServer("/healthz", "server")).expectRoutes()
}

func TestAServerGetsTheLimitsOfAFunction(t *testing.T) {
	t.Parallel()
	p := startPod(t, nodejs, files{"a.js": nodeServer}, asServer("/ready", "sh", "-c", "node a.js $PORT & trap wait TERM; wait"), withTimeout(time.Second))
	p.Consistently(p.probe, 500*time.Millisecond).Should(HaveField("State", guard.Loading))
	p.write("ready", "")
	p.Expect(p.get("/").body).To(Equal("1"))
	p.Expect(p.get("/headers", "Forwarded", "host=shop.example;proto=https").body).
		To(And(ContainSubstring(`"host":"shop.example"`), ContainSubstring(`"x-forwarded-proto":"https"`), Not(ContainSubstring("functionapp"))))
	p.expectRefusal(p.call("POST", "/", strings.NewReader(strings.Repeat("x", 10<<20+1))), http.StatusRequestEntityTooLarge, "RequestTooLarge", "10485760 bytes")

	p.expectRefusal(p.get("/never"), http.StatusGatewayTimeout, "Timeout", "1s")
	p.get("/close")
	time.Sleep(300 * time.Millisecond)
	p.Expect((<-p.begin("/")).body).To(Equal("2"), "neither a timeout nor a closed connection costs the process or a call")

	p.expectRefusal(p.get("/spin"), http.StatusGatewayTimeout, "Timeout", "1s")
	p.Eventually(p.probe).Should(HaveField("Restart", HaveValue(HaveField("Reason", guard.Hang))))
	p.Expect(p.get("/").body).To(Equal("1"))
	p.expectRefusal(<-p.begin("/exit"), http.StatusBadGateway, "WorkerFailed", "")
	p.Eventually(p.probe).Should(HaveField("Restart", HaveValue(HaveField("Reason", guard.Exit))))
	p.Expect(p.get("/").body).To(Equal("1"))

	p.process.Terminate()
	p.Expect(p.ended()).To(BeZero())
	p.Expect(p.path("cleaned-up")).To(BeAnExistingFile(), "the signal reaches a shell's child")
}

func TestAServerThatDoesNotGetReadyIsNamedWithItsLastOutput(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		readyPath       string
		command         []string
		reason, message string
	}{
		"exits":             {"", []string{"sh", "-c", "echo no database; exit 4"}, "LoadFailed", "exited with code 4; its last output was: no database"},
		"leaves a daemon":   {"", []string{"true"}, "LoadFailed", "code 0; make it stay in the foreground"},
		"takes a used port": {"", []string{"sh", "-c", "echo Address already in use; exit 1"}, "LoadFailed", "make it listen on $PORT"},
		"has a long trace":  {"", []string{"sh", "-c", "seq 500; echo no module; seq -f '    at frame %g' 50; exit 1"}, "LoadFailed", "500\nno module"},
		"never listens":     {"", []string{"sh", "-c", "echo on port 1 >&2; sleep 600"}, "LoadTimeout", "or raise loadTimeout; its last output was: on port 1"},
		"is never ready":    {"/ready", []string{"node", "a.js", "${PORT}"}, "LoadTimeout", "answers 503 at /ready"},
		"is missing":        {"", []string{"no-java", "-jar"}, "LoadFailed", "there is no program no-java"},
		"is one string":     {"", []string{"node a.js"}, "LoadFailed", "write server.command as a list"},
		"has CRLF in it":    {"", []string{"./start.sh"}, "LoadFailed", "CRLF line endings"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := []option{asServer(c.readyPath, c.command...)}
			if c.reason == "LoadTimeout" {
				options = append(options, withLoadTimeout(5*time.Second))
			}
			startPod(t, nodejs, files{"a.js": nodeServer, "start.sh": "#!/bin/sh\r\n"}, options...).
				expectLoadError(guard.LoadError{Reason: c.reason, Message: c.message})
		})
	}
}

func TestAProbeCanWaitForTheNextCallAndMeasureIt(t *testing.T) {
	t.Parallel()
	p := startSample(t, python)
	waiting := make(chan reply, 1)
	go func() { waiting <- p.try("GET", guard.BusyPath, nil, guard.ProbeHeader, probeToken) }()
	p.Consistently(waiting, 300*time.Millisecond).ShouldNot(Receive())
	calls := []<-chan reply{p.begin("/?do=wait"), p.begin("/?do=wait")}
	p.Expect((<-waiting).status).To(Equal(http.StatusOK))

	p.Eventually(p.probe).Should(HaveField("InFlight", 2))
	before := p.probe()
	time.Sleep(200 * time.Millisecond)
	after := p.probe()
	p.Expect(after.BusyMillis - before.BusyMillis).To(BeNumerically("~", 2*(after.UptimeMillis-before.UptimeMillis), 3))
	p.write("go", "")
	for _, call := range calls {
		p.Expect((<-call).body).To(Equal("done"))
	}
}

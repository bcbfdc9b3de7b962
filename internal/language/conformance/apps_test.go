package conformance

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/test/examples"
	"functionapp.dev/operator/test/load"
)

// withFrameworks gives the app the packages that a build would have installed: FastAPI, uvicorn, Django and gunicorn.
func withFrameworks(p *pod) {
	p.virtualenv, _ = filepath.Abs("../../../bin/tools/frameworks")
	p.whenFetched = func() {
		packages := filepath.Join(p.virtualenv, "lib/python3.13/site-packages")
		p.Expect(packages).To(BeADirectory(), "`make test` installs these")
		p.Expect(os.Symlink(packages, p.path("deployarchive/_functionapp_packages"))).To(Succeed())
	}
}

func withNothing(*pod) {}

func startExample(t *testing.T, language, name string, options ...option) *pod {
	code := examples.Files(NewWithT(t), name)
	p := startPod(t, language, code, options...)
	p.Expect(p.settled().Error).To(BeNil())
	p.Expect(p.staticCheck(code)).To(BeNil())
	return p
}

// expectRoutes calls an example as the router does when it strips the prefix /shop.
func (p *pod) expectRoutes() {
	examples.ExpectRoutes(p, "/shop", func(request load.Request) load.Answer {
		header := http.Header{"X-Fission-Full-Url": {"/shop" + request.URL}}
		if maps.Copy(header, request.Header); *local {
			request.URL = "/shop" + request.URL
		}
		request.URL, request.Header = "http://"+p.address+request.URL, header
		return load.Call(p.t.Context(), request)
	})
}

func TestAWholeAppKeepsItsRoutes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, language, example string
		packages                option
		concurrency             int
	}{
		{"Flask", python, "flask", withNothing, 8},
		{"Flask on gunicorn", python, "flask", withFrameworks, 8},
		{"Django", python, "django", withFrameworks, 8},
		{"FastAPI", python, "fastapi", withFrameworks, 0},
		{"Express", nodejs, "express", withNothing, 0},
		{"Fastify", nodejs, "fastify", withNothing, 0},
		{"Rack", ruby, "rack", withNothing, 8},
		{"PSGI", perl, "psgi", withNothing, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := startExample(t, c.language, c.example, c.packages)
			p.expectRoutes()
			p.Expect(p.probe()).To(And(HaveField("WholeApp", true), HaveField("Concurrency", c.concurrency), HaveField("Workers", 1)))
			p.Expect(p.language.LooksLikeApp(asBytes(examples.Files(p, c.example)), "")).To(BeTrue())
			p.Expect(p.get("/", "X-Fission-Full-Url", "/healthz", "X-Fission-Params-"+guard.RootParameter, "healthz").body).
				To(Equal("ok"), "on the root of a host, the router passes the path on only in its headers")

			p.process.Terminate()
			p.Expect(p.ended()).To(BeZero())
		})
	}
}

func TestAWebSocketOfAWholeAppOutlivesTheTimeout(t *testing.T) {
	t.Parallel()
	for language, example := range map[string]string{python: "fastapi", nodejs: "express"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			p := startExample(t, language, example, withFrameworks, withTimeout(time.Second))
			socket := examples.OpenSocket(p, "http://"+p.address)
			p.Expect(socket.Echo("first")).To(Equal("first"))
			time.Sleep(1500 * time.Millisecond)
			p.Expect(socket.Echo("second")).To(Equal("second"))
			p.Expect(p.probe().InFlight).To(Equal(1))
			p.Expect(socket.Close()).To(Succeed())
			p.Eventually(p.probe).Should(And(HaveField("InFlight", 0), HaveField("Restart", BeNil())))
		})
	}
}

// In each of these, /spin never ends, /meet ends once two calls are in it, /events sends for ever, /fail raises, and / counts its calls.
const (
	busyWSGI = `import flask, itertools, os, threading, time
app, calls, meeting = flask.Flask("a"), itertools.count(1), threading.Barrier(2)
app.get("/", endpoint="count")(lambda: str(next(calls)))
app.post("/meet", endpoint="meet")(lambda: str(meeting.wait() >= 0))
@app.get("/fail")
def fail(): raise LookupError("refused " + os.environ["TOKEN"])
@app.get("/spin")
def spin():
    while True: time.sleep(0.01)
@app.get("/events")
def events():
    return flask.Response((time.sleep(0.1) or "data: 1\n\n" for _ in itertools.count()), mimetype="text/event-stream")
`
	busyASGI = `import asyncio, fastapi, itertools, os
app, calls, meeting = fastapi.FastAPI(), itertools.count(1), asyncio.Barrier(2)
app.get("/")(lambda: next(calls))
@app.post("/meet")
async def meet():
    return await meeting.wait() >= 0
@app.get("/fail")
def fail(): raise LookupError("refused " + os.environ["TOKEN"])
@app.get("/spin")
async def spin():
    while True: await asyncio.sleep(0.01)
@app.get("/events")
async def events():
    return fastapi.responses.StreamingResponse((await asyncio.sleep(0.1) or "data: 1\n\n" for _ in itertools.count()), media_type="text/event-stream")
`
	busyExpress = `let calls = 0, waiting;
module.exports = require("express")()
  .get("/", (_, response) => response.json(++calls))
  .post("/meet", (_, response) => (waiting ? [waiting, response].forEach((each) => each.send("true")) : (waiting = response)))
  .get("/fail", async () => { throw new (class LookupError extends Error {})("refused " + process.env.TOKEN); })
  .use("/fail", (error, request, response, next) => response.sendStatus(500))
  .get("/spin", () => { for (;;); })
  .get("/events", (_, response) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    const timer = setInterval(() => response.write("data: 1\n\n"), 100);
    response.on("close", () => clearInterval(timer));
  });
`
	busyRack = `calls, met = 0, []
LookupError = Class.new(StandardError)
run(lambda do |env|
  case env['PATH_INFO']
  when '/meet' then met << 1; sleep 0.01 while met.size < 2; [200, {}, ['true']]
  when '/fail' then raise LookupError, "refused #{ENV['TOKEN']}"
  when '/spin' then loop { sleep 0.01 }
  when '/events' then [200, { 'content-type' => 'text/event-stream' }, Enumerator.new { |out| loop { sleep 0.1; out << "data: 1\n\n" } }]
  else [200, {}, [(calls += 1).to_s]]
  end
end)
`
)

func TestAWholeAppRunsCallsSideBySideAndIsStoppedAtItsTimeout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, language string
		code           files
		packages       option
	}{
		{"WSGI", python, files{"main.py": busyWSGI}, withNothing},
		{"WSGI on gunicorn", python, files{"main.py": busyWSGI}, withFrameworks},
		{"ASGI", python, files{"main.py": busyASGI}, withFrameworks},
		{"Express", nodejs, files{"main.js": busyExpress}, withNothing},
		{"Rack", ruby, files{"config.ru": busyRack}, withNothing},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, c.code, c.packages, withToken, withTimeout(2*time.Second))
			p.Expect(p.get("/").body).To(Equal("1"))
			for _, call := range []<-chan reply{p.begin("/meet"), p.begin("/meet")} {
				p.Expect(strings.ToLower((<-call).body)).To(Equal("true"))
			}
			file := slices.Collect(maps.Keys(c.code))[0]
			p.expectException("/fail", "LookupError", file)
			p.expectRefusal(p.get("/spin"), http.StatusGatewayTimeout, "Timeout", "2s")
			p.Eventually(p.log).Should(MatchRegexp(`stopped a call at (main|config)\.\w+:\d+`))
			p.expectLongStream("/events", 3*time.Second)
			p.Expect(p.get("/").body).To(Equal("2"), "the process keeps its state")
			p.Expect(p.probe().Restart).To(BeNil())
			p.Expect(p.errors()).To(HaveExactElements(HaveField("Type", "LookupError"), And(HaveField("Type", guard.Timeout), HaveField("File", file), HaveField("Count", int64(1)))))
		})
	}
}

// expectLongStream reads events for a while, and then hangs up.
func (p *pod) expectLongStream(target string, length time.Duration) {
	ctx, cancel := context.WithCancel(p.t.Context())
	defer cancel()
	events := examples.OpenEvents(ctx, p, "http://"+p.address+target)
	for end := time.Now().Add(length); time.Now().Before(end); {
		p.Expect(events.ReadString('\n')).To(BeElementOf("data: 1\n", "\n"))
	}
	cancel()
	p.Eventually(p.probe).Should(HaveField("InFlight", 0))
}

func TestAnEventStreamLastsWhileItSendsAndThePodRuns(t *testing.T) {
	streams := map[string]files{
		python: {"main.py": "import flask, itertools, time\ndef main():\n    return flask.Response((time.sleep(0.1 if n < int(count) else 600) or 'data: 1\\n\\n' " +
			"for count in [flask.request.args['count']] for n in itertools.count()), mimetype='text/event-stream')"},
		golang: {"main.go": `package main
import ("fmt"; "net/http"; "strconv"; "time")
func Handler(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for count, _ := strconv.Atoi(r.FormValue("count")); count > 0 && r.Context().Err() == nil; count-- {
		fmt.Fprint(w, "data: 1\n\n")
		w.(http.Flusher).Flush()
		time.Sleep(100 * time.Millisecond)
	}
	<-r.Context().Done()
}`},
	}
	eachOf(t, []string{golang, python}, func(t *testing.T, name string) {
		p := startPod(t, name, streams[name], withTimeout(time.Second))
		silent := p.try("POST", "/?count=20", nil)
		p.Expect(strings.Count(silent.body, "data")).To(Equal(20))
		p.Expect(silent.err).To(HaveOccurred(), "a stream that falls silent is cut at the timeout")

		events := examples.OpenEvents(t.Context(), p, "http://"+p.address+"/?count=100000")
		p.process.Terminate()
		_, err := io.ReadAll(events)
		p.Expect(err).To(HaveOccurred())
		p.Expect(p.ended()).To(BeZero())
	})
}

func TestAFunctionCanTakeFastAPIsRequest(t *testing.T) {
	t.Parallel()
	code := files{"main.py": "async def main(request):\n    return {'got': await request.json()}"}
	p := startPod(t, python, code, withFrameworks)
	p.Expect(p.call("POST", "/any/path", strings.NewReader("[1]")).body).To(MatchJSON(`{"got": [1]}`))
	p.Expect(p.probe().WholeApp).To(BeFalse())
	p.Expect(p.staticCheck(code)).To(BeNil())
}

func TestALifespanThatFailsIsALoadError(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": `import contextlib, fastapi
@contextlib.asynccontextmanager
async def lifespan(app):
    raise ConnectionError("no database")
    yield
app = fastapi.FastAPI(lifespan=lifespan)`}, withFrameworks)
	p.expectLoadError(guard.LoadError{Reason: "LoadFailed", File: "main.py", Line: 4, Message: "no database; this happened in the app's lifespan"})
}

func TestAnExportedAppThatIsSlowToListenIsALoadError(t *testing.T) {
	t.Parallel()
	p := startPod(t, nodejs, files{"server.js": "const app = module.exports = require('express')()\nsetTimeout(() => app.listen(80), 1e6)"}, withLoadTimeout(5*time.Second))
	p.expectLoadError(guard.LoadError{Reason: "LoadTimeout", File: "server.js", Message: "has not called listen in time"})
}

func TestTheWebhookExampleChecksItsSignature(t *testing.T) {
	t.Parallel()
	const body = `{"action": "opened", "number": 1.0}`
	p := startExample(t, python, "webhook", withEnv("WEBHOOK_SECRET=shared"))
	for secret, want := range map[string]string{"shared": "Got opened", "other": "The signature is wrong"} {
		signature := hmac.New(sha256.New, []byte(secret))
		signature.Write([]byte(body))
		p.Expect(p.call("POST", "/", strings.NewReader(body), "Content-Type", "application/json",
			"X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil))).body).To(Equal(want))
	}
}

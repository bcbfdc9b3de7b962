package conformance

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

const (
	python = "python"
	nodejs = "nodejs"
	ruby   = "ruby"
	perl   = "perl"
	php    = "php"

	probeToken = "let-me-in"
	// patience bounds waits that end much sooner, unless the machine is overloaded.
	patience = time.Minute
)

// TestMain runs more tests at once than there are CPUs, since they mostly wait for deadlines.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	m.Run()
}

type files map[string]string

// pod plays the kubelet and Fission's fetcher for one runtime.
type pod struct {
	*WithT
	t        *testing.T
	language language.Language
	config   guard.Config
	// whileWarm runs before the pod is specialized.
	whileWarm func()
	env       []string
	dir       string
	address   string
	health    string
	process   *gexec.Session
	client    *http.Client
}

type option func(*pod)

func withTimeout(d time.Duration) option {
	return func(p *pod) { p.config.TimeoutMillis = d.Milliseconds() }
}

func withLoadTimeout(d time.Duration) option {
	return func(p *pod) { p.config.LoadTimeoutMillis = d.Milliseconds() }
}

// fromPool starts the runtime as a pool does.
func fromPool(p *pod) { p.config.Pooled = true }

func withEntrypoint(entrypoint string) option {
	return func(p *pod) { p.config.Entrypoint = entrypoint }
}

func eachLanguage(t *testing.T, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range catalogue.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// startSample runs testdata's function, which does what its query says.
func startSample(t *testing.T, name string, options ...option) *pod {
	l, _ := catalogue.Find(name)
	code, err := os.ReadFile(filepath.Join("testdata", l.InlineFile))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	p := startPod(t, name, files{l.InlineFile: string(code)}, options...)
	p.Expect(p.settled().Error).To(BeNil())
	return p
}

func startPod(t *testing.T, name string, code files, options ...option) *pod {
	p := &pod{
		WithT: NewWithT(t), t: t, dir: t.TempDir(), address: freeAddress(), health: freeAddress(),
		client: &http.Client{Transport: &http.Transport{}, Timeout: patience},
		config: guard.Config{
			App: "hello", Revision: "hello-1", Version: "1.0", ProbeToken: probeToken, ReplyHoldMillis: 5,
			TimeoutMillis: patience.Milliseconds(), LoadTimeoutMillis: patience.Milliseconds(), MaxRequestBytes: 10 << 20,
		},
	}
	p.SetDefaultEventuallyTimeout(patience)
	p.language, _ = catalogue.Find(name)
	for _, apply := range options {
		apply(p)
	}
	if name == golang {
		code = p.built(code)
	}
	code = maps.Clone(code)
	guardFiles := p.language.Guard
	if p.config.Pooled && p.language.PreloadedGuard != nil {
		guardFiles = guard.Settings
		p.env = append(p.env, language.WarmUpVariable+"="+string(guard.SourcesJSON(p.language.PreloadedGuard)))
	}
	for name, content := range guardFiles(p.config) {
		code[name] = string(content)
	}
	p.fetch(code)
	p.run()
	if p.whileWarm != nil {
		p.whileWarm()
	}
	p.Expect(p.specialize().status).To(BeNumerically("<", 300))
	return p
}

// fetch leaves the package as Fission's fetcher would.
func (p *pod) fetch(code files) {
	if head := p.language.PooledHead; p.config.Pooled && head != "" {
		rest := source.Files{}
		for name, content := range code {
			rest[name] = []byte(content)
		}
		delete(rest, head)
		p.write("deployarchive", code[head]+string(rest.Zip()))
		return
	}
	for name, content := range code {
		p.write("deployarchive/"+name, content)
	}
}

// run starts the container, or starts it again.
func (p *pod) run() {
	p.write("termination-log", "")
	container := p.language.Container(p.config)
	if p.config.Pooled {
		guard.AdaptForPool(&container)
	}
	if p.config.Pooled && p.language.WarmUp != nil {
		p.language.WarmUp(&container)
	}
	host, port, _ := net.SplitHostPort(p.address)
	arguments := []string{"python3", "server.py"}
	if container.Command != nil {
		arguments = slices.Concat(container.Command, []string{"--host", host, "--port", port})
	}
	p.Expect(fmt.Sprint(container.Command, container.Env)).NotTo(MatchRegexp(`\$\$|\$\(\w+\)`), "the kubelet would expand this")
	command := exec.Command(arguments[0], arguments[1:]...)
	command.Dir = filepath.Join(cmp.Or(os.Getenv("RUNTIMES_DIR"), "../../../test/runtimes"), p.language.Name)
	if p.language.Name == golang {
		command.Dir = p.goRuntime()
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Env = append(os.Environ(), p.env...)
	for _, variable := range container.Env {
		if variable.Name == guard.HealthVariable {
			variable.Value = p.health
		}
		command.Env = append(command.Env, variable.Name+"="+variable.Value)
	}
	command.Env = append(command.Env, "RUNTIME_HOST="+host, "RUNTIME_PORT="+port, "USERFUNCVOL="+p.dir,
		"PYTHONUNBUFFERED=1", "RUBYLIB=lib", "PERL5LIB=lib",
		"FUNCTIONAPP_SECRETS="+p.path("secrets"), "FUNCTIONAPP_TERMINATION_LOG="+p.path("termination-log"))

	process, err := gexec.Start(command, nil, nil)
	p.Expect(err).NotTo(HaveOccurred(), "`make test` puts the interpreters on PATH")
	p.process = process
	p.t.Cleanup(func() {
		if process.ExitCode() == -1 {
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		}
		<-process.Exited
		if p.t.Failed() {
			p.t.Logf("the runtime's log:\n%s", process.Err.Contents())
		}
	})
	p.Eventually(func() error {
		p.Expect(process.ExitCode()).To(Equal(-1), "the runtime ended before it listened")
		connection, err := net.Dial("tcp", p.address)
		if err != nil {
			return err
		}
		return connection.Close()
	}).Should(Succeed())
}

func (p *pod) specialize(headers ...string) reply {
	order := fmt.Sprintf(`{"filepath": %q, "functionName": %q}`, p.path("deployarchive"), p.language.GuardEntrypoint)
	return p.call("POST", "/v2/specialize", strings.NewReader(order), append(headers, "Content-Type", "application/json")...)
}

// ended waits for the container to end, and says what the kubelet would.
func (p *pod) ended() corev1.ContainerStateTerminated {
	p.Eventually(p.process.Exited).Should(BeClosed())
	p.client.CloseIdleConnections()
	return corev1.ContainerStateTerminated{ExitCode: int32(p.process.ExitCode()), Message: p.read("termination-log")}
}

func (p *pod) log() string {
	return string(p.process.Out.Contents()) + string(p.process.Err.Contents())
}

func (p *pod) path(name string) string { return filepath.Join(p.dir, name) }

func (p *pod) write(name, content string) {
	p.Expect(os.MkdirAll(filepath.Dir(p.path(name)), 0o750)).To(Succeed())
	p.Expect(os.WriteFile(p.path(name), []byte(content), 0o600)).To(Succeed())
}

// read gives a missing file as empty.
func (p *pod) read(name string) string {
	content, _ := os.ReadFile(p.path(name))
	return string(content)
}

func (p *pod) await(name string) {
	p.t.Helper()
	p.Eventually(p.path).WithArguments(name).Should(BeAnExistingFile())
}

type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

// try takes headers as pairs of name and value.
func (p *pod) try(method, target string, body io.Reader, headers ...string) reply {
	request, err := http.NewRequest(method, "http://"+p.address+target, body)
	if err != nil {
		return reply{err: err}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.client.Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	return reply{status: response.StatusCode, header: response.Header, body: string(content), err: err}
}

func (p *pod) call(method, target string, body io.Reader, headers ...string) reply {
	p.t.Helper()
	r := p.try(method, target, body, headers...)
	p.Expect(r.err).NotTo(HaveOccurred())
	return r
}

func (p *pod) get(target string, headers ...string) reply {
	p.t.Helper()
	return p.call("GET", target, nil, headers...)
}

// begin makes a call in the background. It is a POST, which Go never sends twice.
func (p *pod) begin(target string) <-chan reply {
	done := make(chan reply, 1)
	go func() { done <- p.try("POST", target, nil) }()
	return done
}

func (p *pod) probe() guard.Report {
	p.t.Helper()
	r := p.get("/", guard.ProbeHeader, probeToken)
	var report guard.Report
	p.Expect(json.Unmarshal([]byte(r.body), &report)).To(Succeed(), r.body)
	want := http.StatusServiceUnavailable
	if report.State == guard.Loaded {
		want = http.StatusOK
	}
	p.Expect(r.status).To(Equal(want), r.body)
	return report
}

func (p *pod) settled() (report guard.Report) {
	p.t.Helper()
	p.Eventually(func() guard.State { report = p.probe(); return report.State }).ShouldNot(Equal(guard.Loading))
	return report
}

func (p *pod) expectRefusal(r reply, status int, kind, limit string) {
	p.t.Helper()
	p.Expect(r.err).NotTo(HaveOccurred())
	p.Expect(r.status).To(Equal(status), r.body)
	p.Expect(r.header.Get("Content-Type")).To(Equal("application/json"))
	p.Expect(r.header.Get(guard.RevisionHeader)).To(Equal("hello-1"))
	var refusal guard.Refusal
	p.Expect(json.Unmarshal([]byte(r.body), &refusal)).To(Succeed())
	p.Expect(refusal).To(And(HaveField("Error", kind), HaveField("App", "hello"), HaveField("Limit", limit)))
}

var portsUsed atomic.Int32

// freeAddress stays below the range from which the kernel picks, so that no
// connection takes the port before the runtime does.
func freeAddress() string {
	for {
		address := fmt.Sprintf("127.0.0.1:%d", 10000+(os.Getpid()*500+int(portsUsed.Add(1)))%20000)
		// A process that is forked while the listener is open would hold the port for a moment.
		syscall.ForkLock.RLock()
		listener, err := net.Listen("tcp", address)
		if err == nil {
			_ = listener.Close()
		}
		syscall.ForkLock.RUnlock()
		if err == nil {
			return address
		}
	}
}

package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

const (
	golang = "go"
	python = "python"
	nodejs = "nodejs"
	ruby   = "ruby"
	perl   = "perl"
	php    = "php"

	probeToken = "let-me-in"
	// patience bounds waits that end much sooner, unless the machine is overloaded.
	patience = time.Minute
)

var (
	pooled    = flag.Bool("pooled", false, "Run every pod as one from a pool.")
	raceGuard = flag.Bool("race-guard", false, "Build the guard with the race detector.")
	hardened  = flag.Bool("hardened", os.Geteuid() == 0,
		"Run the guard as process 1 and as nobody, on a read-only root, over IPv6, and behind a proxy. This needs root.")
)

// TestMain runs more tests at once than there are CPUs, since they mostly wait for deadlines.
func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "conformance"); err == nil {
		err = errors.Join(os.Chmod(buildDir, 0o755), flag.Set("test.parallel", "6"))
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

type files map[string]string

// pod plays the kubelet and Fission's fetcher for one guard.
type pod struct {
	*WithT
	t        testing.TB
	language language.Language
	config   guard.Config
	// whileWarm runs before the pod has its code, and whenFetched just before it is specialized.
	whileWarm, whenFetched func()
	// env holds the app's variables, as NAME=value.
	env      []string
	hardened bool
	// virtualenv is where the app's packages are under -local.
	virtualenv string
	// workDir is the image's working directory. It has no server of Fission's unless a test says so.
	workDir string
	dir     string
	address string
	process *gexec.Session
	client  *http.Client
}

type option func(*pod)

func withTimeout(d time.Duration) option {
	return func(p *pod) { p.config.TimeoutMillis = d.Milliseconds() }
}

func withLoadTimeout(d time.Duration) option {
	return func(p *pod) { p.config.LoadTimeoutMillis = d.Milliseconds() }
}

func withConcurrency(calls int) option { return func(p *pod) { p.config.Concurrency = calls } }

func withEnv(variables ...string) option { return func(p *pod) { p.env = append(p.env, variables...) } }

func fromPool(p *pod) { p.config.Pooled = true }

func withEntrypoint(entrypoint string) option {
	return func(p *pod) { p.config.Entrypoint = entrypoint }
}

func eachLanguage(t *testing.T, test func(t *testing.T, name string)) {
	eachOf(t, catalogue.Names(), test)
}

func eachOf(t *testing.T, names []string, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// interpreters leaves out Go, whose code cannot be interrupted and takes seconds to build: see golang_test.go.
var interpreters = []string{nodejs, perl, php, python, ruby}

// startSample runs testdata's function, which does what its query says.
func startSample(t testing.TB, name string, options ...option) *pod {
	l, _ := catalogue.Find(name)
	code, err := os.ReadFile(filepath.Join("testdata", l.InlineFile))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	p := startPod(t, name, files{l.InlineFile: string(code)}, options...)
	p.Expect(p.settled().Error).To(BeNil())
	return p
}

func newPod(t testing.TB, name string, options ...option) *pod {
	dir, err := os.MkdirTemp(buildDir, "") //nolint:usetesting // The path of t.TempDir is too long for a socket.
	p := &pod{
		WithT: NewWithT(t), t: t, dir: dir, hardened: *hardened && !*local,
		client: &http.Client{Transport: &http.Transport{}, Timeout: patience},
		config: guard.Config{
			App: "hello", Revision: "hello-1", Version: "1.0", ProbeToken: probeToken, ReplyHoldMillis: 5, Pooled: *pooled,
			TimeoutMillis: patience.Milliseconds(), LoadTimeoutMillis: patience.Milliseconds(), MaxRequestBytes: 10 << 20,
		},
	}
	p.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	p.SetDefaultEventuallyTimeout(patience)
	p.language, _ = catalogue.Find(name)
	for _, folder := range []string{".", "home", "app"} {
		p.makeDir(p.path(folder))
	}
	p.workDir = p.path("app")
	for _, libraries := range []string{"lib", "node_modules", "vendor"} {
		p.Expect(os.Symlink(filepath.Join(p.imageDir(), libraries), filepath.Join(p.workDir, libraries))).To(Succeed())
	}
	for _, apply := range options {
		apply(p)
	}
	p.address = freeAddress(map[bool]string{false: "127.0.0.1", true: "::1"}[p.hardened])
	return p
}

// imageDir holds what the language's image has in its working directory.
func (p *pod) imageDir() string {
	dir, _ := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("RUNTIMES_DIR"), "../../../test/runtimes"), p.language.Name))
	return dir
}

func startPod(t testing.TB, name string, code files, options ...option) *pod {
	p := newPod(t, name, options...)
	if *local {
		return p.runLocally(code)
	}
	if name == golang {
		code = p.built(code)
	} else {
		code = p.packaged(code)
	}
	program, err := buildGuard()
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(exec.Command(program, "install", "--home", p.path("home"), p.language.Worker.Name).CombinedOutput()).To(BeEmpty())
	if p.config.Pooled {
		p.config.Env = maps.Collect(maps.All(p.config.Env))
		for _, variable := range p.env {
			name, value, _ := strings.Cut(variable, "=")
			p.config.Env[name] = value
		}
		p.env = nil
	}
	p.run()
	if p.whileWarm != nil {
		p.whileWarm()
	}

	settings, err := json.Marshal(p.config)
	p.Expect(err).NotTo(HaveOccurred())
	p.write("deployarchive/"+guard.ConfigFile, string(settings))
	for name, content := range code {
		p.write("deployarchive/"+name, content)
	}
	if p.whenFetched != nil {
		p.whenFetched()
	}
	p.Expect(p.specialize().status).To(Equal(http.StatusOK))
	return p
}

// run starts the container, or starts it again.
func (p *pod) run() {
	p.write("termination-log", "")
	command := exec.Command(p.path("home/guard"), "serve", "--address", p.address, "--home", p.path("home"),
		"--code", p.path("deployarchive"), "--secrets", p.path("secrets"), "--termination-log", p.path("termination-log"), p.language.Worker.Name)
	if p.hardened {
		command = harden(command, p.dir)
	}
	command.Dir = p.workDir
	command.Env = slices.Concat(os.Environ(), []string{"VOLUME=" + p.dir, "RUBYLIB=lib", "PERL5LIB=lib", "RUBYOPT=-EUTF-8"}, p.env)
	p.start(command)
}

// start returns once the command listens.
func (p *pod) start(command *exec.Cmd) {
	process, err := gexec.Start(command, nil, nil)
	p.Expect(err).NotTo(HaveOccurred())
	p.process = process
	p.t.Cleanup(func() {
		killContainer(process)
		if log := string(process.Err.Contents()); p.t.Failed() || strings.Contains(log, "DATA RACE") {
			p.t.Errorf("the guard's log:\n%.4000s", log)
		}
	})
	p.Eventually(func() error {
		p.Expect(process.ExitCode()).To(Equal(-1), "the guard ended before it listened")
		connection, err := net.Dial("tcp", p.address)
		if err != nil {
			return err
		}
		return connection.Close()
	}).Should(Succeed())
}

func (p *pod) kill() {
	killContainer(p.process)
	p.client.CloseIdleConnections()
}

// killContainer ends the workers with their guard, as the kubelet would.
func killContainer(process *gexec.Session) {
	if process.ExitCode() == -1 {
		process.Signal(syscall.SIGSTOP)
		for _, pid := range descendants(process.Command.Process.Pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	<-process.Kill().Exited
}

// processes counts those of the container, zombies included, but for the guard.
func (p *pod) processes() int { return len(descendants(p.guardPID())) }

func descendants(ancestor int) (pids []int) {
	children := map[int][]int{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range stats {
		stat, _ := os.ReadFile(file) // The process may have ended.
		var pid, parent int
		var state string
		_, _ = fmt.Sscan(string(stat), &pid)
		_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
		children[parent] = append(children[parent], pid)
	}
	pids = children[ancestor]
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

// ended waits for the container to end, and returns its exit code.
func (p *pod) ended() int {
	p.Eventually(p.process.Exited).Should(BeClosed())
	p.client.CloseIdleConnections()
	return p.process.ExitCode()
}

func (p *pod) log() string {
	return string(p.process.Out.Contents()) + string(p.process.Err.Contents())
}

func (p *pod) path(name string) string { return filepath.Join(p.dir, name) }

// makeDir lets any user write, as an emptyDir does.
func (p *pod) makeDir(path string) {
	p.Expect(errors.Join(os.MkdirAll(path, 0o755), os.Chmod(path, 0o777))).To(Succeed())
}

func (p *pod) write(name, content string) {
	p.makeDir(filepath.Dir(p.path(name)))
	// A process that is forked while a program is open for writing keeps it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	p.Expect(errors.Join(os.WriteFile(p.path(name), []byte(content), 0o600), os.Chmod(p.path(name), 0o777))).To(Succeed())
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

var portsUsed atomic.Int32

// freeAddress stays below the range from which the kernel picks, so that no
// connection takes the port before the guard does.
func freeAddress(host string) string {
	for {
		address := net.JoinHostPort(host, strconv.Itoa(10000+(os.Getpid()*500+int(portsUsed.Add(1)))%20000))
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

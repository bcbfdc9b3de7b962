package scale

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"
)

// operator is a process of the real program, with mostly default flags.
type operator struct {
	// filePrefix is the start of the paths of its log and profiles.
	filePrefix     string
	flags          []string
	metrics, pprof string
	command        *exec.Cmd
}

func startOperator(filePrefix string, flags ...string) *operator {
	GinkgoHelper()
	o := &operator{filePrefix: filePrefix, metrics: freeAddress(), pprof: freeAddress()}
	// Without a warm period, an update is over before the next measurement begins.
	o.flags = append([]string{
		"--warm-period=0", "--guard-image=operator", "--metrics-secure=false", "--metrics-bind-address=" + o.metrics, "--pprof-bind-address=" + o.pprof,
	}, flags...)
	o.start()
	DeferCleanup(o.stop)
	return o
}

func freeAddress() string {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return listener.Addr().String()
}

func (o *operator) start() {
	GinkgoHelper()
	log, err := os.OpenFile(o.filePrefix+".log", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	o.command = exec.Command(*program, o.flags...)
	o.command.Env, o.command.Stderr = []string{fmt.Sprint("MEMORY_LIMIT=", manifestMemoryLimit())}, log
	if *outputs != "" {
		o.command.Env = append(o.command.Env, "GODEBUG=memprofilerate=32768")
	}
	Expect(o.command.Start()).To(Succeed())
}

// manifestMemoryLimit returns the operator's memory limit in the manifests, in bytes.
func manifestMemoryLimit() int64 {
	GinkgoHelper()
	manifest, err := os.ReadFile("../../config/manager/deployment.yaml")
	Expect(err).NotTo(HaveOccurred())
	var deployment appsv1.Deployment
	Expect(yaml.Unmarshal(manifest, &deployment)).To(Succeed())
	return deployment.Spec.Template.Spec.Containers[0].Resources.Limits.Memory().Value()
}

func (o *operator) stop() {
	if o.command.ProcessState == nil {
		_ = o.command.Process.Kill() // It may have ended by itself, which a spec has then found.
		_ = o.command.Wait()
	}
}

func (o *operator) process() procfs.Proc {
	GinkgoHelper()
	process, err := procfs.NewProc(o.command.Process.Pid)
	Expect(err).NotTo(HaveOccurred())
	return process
}

var liveHeap = regexp.MustCompile(`(?m)^go_gc_heap_live_bytes .*`)

// peakMiB returns the peak resident memory. It scrapes the metrics first, because a scrape takes memory too.
func (o *operator) peakMiB() float64 {
	GinkgoHelper()
	metrics, err := get(o.metrics, "/metrics")
	Expect(metrics, err).To(ContainSubstring("functionapp_status"))
	status, err := o.process().NewStatus()
	Expect(err).NotTo(HaveOccurred())
	logf("The operator has %d MiB resident, of which %d are its program's file; %s", status.VmRSS>>20, status.RssFile>>20, liveHeap.Find(metrics))
	return float64(status.VmHWM) / (1 << 20)
}

func (o *operator) cpuSeconds() float64 {
	GinkgoHelper()
	stat, err := o.process().Stat()
	Expect(err).NotTo(HaveOccurred())
	Expect(stat.State).NotTo(Equal("Z"), "the operator has ended; see its log with -outputs")
	return stat.CPUTime()
}

var reconciles = regexp.MustCompile(`controller_runtime_reconcile_total{controller="functionapp",result="success"} (\S+)`)

// awaitIdle waits until the operator has reconciled apps at least that many times, and uses almost no CPU.
func (o *operator) awaitIdle(least int) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		before := o.cpuSeconds()
		time.Sleep(500 * time.Millisecond)
		g.Expect(o.cpuSeconds() - before).To(BeNumerically("<", 0.025))
		metrics, err := get(o.metrics, "/metrics")
		g.Expect(err).NotTo(HaveOccurred())
		count := reconciles.FindSubmatch(metrics)
		g.Expect(count).NotTo(BeNil())
		g.Expect(strconv.ParseFloat(string(count[1]), 64)).To(BeNumerically(">=", least))
	}).Should(Succeed())
}

// profile saves a pprof profile, if the suite was given a folder.
func (o *operator) profile(name, query string) {
	if *outputs == "" {
		return
	}
	profile, err := get(o.pprof, "/debug/pprof/"+query)
	if err == nil {
		err = os.WriteFile(o.filePrefix+"."+name+".pprof", profile, 0o600)
	}
	if err != nil {
		logf("No %s profile: %v", name, err)
	}
}

func get(address, path string) ([]byte, error) {
	response, err := (&http.Client{Timeout: time.Minute}).Get("http://" + address + path)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

// usage is CPU time so far, in seconds.
type usage struct{ operator, apiServer, simulator float64 }

// usageNow counts etcd with the API server, and the suite's own clients with the simulator.
func (o *operator) usageNow() (u usage) {
	GinkgoHelper()
	all, err := procfs.AllProcs()
	Expect(err).NotTo(HaveOccurred())
	for _, process := range all {
		switch stat, err := process.Stat(); {
		case err != nil: // It has ended meanwhile.
		case stat.PID == os.Getpid():
			u.simulator = stat.CPUTime()
		case stat.PID == o.command.Process.Pid:
			u.operator = stat.CPUTime()
		case stat.PPID == os.Getpid():
			u.apiServer += stat.CPUTime()
		}
	}
	return u
}

func (u usage) since(before usage) usage {
	return usage{u.operator - before.operator, u.apiServer - before.apiServer, u.simulator - before.simulator}
}

func (u usage) String() string {
	return fmt.Sprintf("CPU: operator %.1f s, API server %.1f s, simulator %.1f s", u.operator, u.apiServer, u.simulator)
}

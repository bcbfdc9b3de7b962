package conformance

import (
	"net/http"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func TestTerminationFinishesCallsFirst(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withConcurrency(1))
		finishUpload := p.uploadSlowly()
		running := p.begin("/?do=wait")
		p.await("waiting")
		queued := p.upload("/", 0)
		p.Eventually(p.probe).Should(HaveField("InFlight", 3))

		p.process.Terminate()
		p.Consistently(p.process.Exited, 400*time.Millisecond).ShouldNot(BeClosed())
		p.write("go", "")
		p.Expect((<-running).body).To(Equal("done"))
		p.Expect(p.statusOn(queued)).To(Equal(http.StatusOK))

		p.Consistently(p.process.Exited, 400*time.Millisecond).ShouldNot(BeClosed())
		p.Expect(p.path("cleaned-up")).NotTo(BeAnExistingFile())
		p.Expect(finishUpload()).To(Equal(http.StatusOK))

		p.Expect(p.ended()).To(BeZero(), "idle connections must not keep it")
		p.Expect(p.path("cleaned-up")).To(BeAnExistingFile(), "the code's own handler runs last")
	})
}

func TestAPodThatIsExitingTakesNoCall(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": `import os, signal, time
def clean_up(*_):
    open(os.environ["VOLUME"] + "/exiting", "w").close()
    time.sleep(600)
signal.signal(signal.SIGTERM, clean_up)
def main(): return "hi"`})
	p.Expect(p.get("/").body).To(Equal("hi"))
	p.process.Terminate()
	p.await("exiting")
	// The first try may still come upon the connection that was closed.
	p.Eventually(func() error { return p.try("POST", "/", nil).err }).Should(MatchError(syscall.ECONNREFUSED))
	p.Expect(p.ended()).To(BeZero(), "a handler that takes too long is ended")
}

func TestARestartedContainerLoadsItsCodeAgain(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.kill()
		p.run()
		p.Expect(p.get("/").body).To(Equal("1"), "even a call that overtakes the kubelet's probe")
	})
}

func TestAWorkerThatEndsCostsOnlyItsCall(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withConcurrency(1))
		for range 2 {
			p.expectRefusal(<-p.begin("/?do=exit"), http.StatusBadGateway, "WorkerFailed", "")
			p.Expect((<-p.begin("/")).body).To(Equal("1"))
		}
		cause := map[bool]string{false: "exited with code 3", true: "was ended by signal 9 (killed)"}[name == php]
		p.Expect(p.probe().Restart).To(And(HaveField("Reason", guard.Exit), HaveField("Cause()", cause)))
		p.Expect(p.log()).To(ContainSubstring(cause))
		errorType := map[bool]string{false: guard.Exit, true: "SystemExit"}[name == python]
		p.Expect(p.errors()).To(ConsistOf(And(HaveField("Type", errorType), HaveField("Count", int64(2)), HaveField("RequestID", Not(BeEmpty())))))
	})
}

func TestAWorkerThatHangsIsReplaced(t *testing.T) {
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(500*time.Millisecond))
		p.expectRefusal(p.get("/?do=hang"), http.StatusGatewayTimeout, "Timeout", "500ms")
		p.Expect(p.get("/").body).To(Equal("1"), "a call that meets the hung worker goes to the next")
		p.Expect(p.probe().Restart).To(HaveField("Reason", guard.Hang))
		p.Eventually(p.processes).Should(Equal(1))
		p.expectTimeouts(1)
	})
}

func TestAFailedLoadExplainsTheRestartThatRetriesIt(t *testing.T) {
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startPod(t, name, files{})
		p.Expect(p.settled().State).To(Equal(guard.Failed))
		p.process.Terminate()
		p.ended()
		p.Expect(p.read("termination-log")).To(ContainSubstring(guard.LoadFailedNote))
	})
}

func TestABusyPodAnswersProbes(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.begin("/?do=" + blocking[name])
		p.await("progress")
		p.Expect(p.probe()).To(And(HaveField("State", guard.Loaded), HaveField("InFlight", 1)))
	})
}

func TestCodeCanStopAndAwaitItsOwnProcesses(t *testing.T) {
	t.Parallel()
	for _, name := range []string{python, ruby, perl} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startSample(t, name)
			p.Expect(p.get("/?do=pool").body).To(Equal("done"))
		})
	}
}

func TestPerlOutlivesACallerWhoLeavesAStream(t *testing.T) {
	t.Parallel()
	p := startSample(t, perl)
	connection := p.upload("/?do=drip", 0)
	p.Expect(connection.Read(make([]byte, 1))).To(Equal(1))
	p.Expect(connection.Close()).To(Succeed())
	p.await("dripped")
	p.Expect(p.get("/").body).To(Equal("1"))
}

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
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		finishUpload := p.uploadSlowly()
		running := p.begin("/?do=wait")
		p.await("waiting")
		queued := p.upload("/", 0)

		p.process.Terminate()
		p.Consistently(p.process.Exited, 400*time.Millisecond).ShouldNot(BeClosed())
		p.write("go", "")
		p.Expect((<-running).body).To(Equal("done"))
		p.Expect(p.statusOn(queued)).To(Equal(http.StatusOK))

		p.Consistently(p.process.Exited, 400*time.Millisecond).ShouldNot(BeClosed())
		p.Expect(p.path("cleaned-up")).NotTo(BeAnExistingFile())
		p.Expect(finishUpload()).To(Equal(http.StatusOK))

		p.Expect(p.ended().ExitCode).To(BeZero(), "idle connections must not keep it")
		p.Expect(p.path("cleaned-up")).To(BeAnExistingFile(), "the code's own handler runs last")
	})
}

func TestARuntimeThatIsExitingTakesNoCall(t *testing.T) {
	t.Parallel()
	for name, code := range map[string]files{
		python: {"main.py": `import os, signal, time
def clean_up(*_):
    open(os.environ["USERFUNCVOL"] + "/exiting", "w").close()
    time.sleep(60)
signal.signal(signal.SIGTERM, clean_up)
def main(): return "hi"`},
		nodejs: {"main.js": `process.on("SIGTERM", () => {
  require("fs").writeFileSync(process.env.USERFUNCVOL + "/exiting", "");
  for (;;);
});
module.exports = () => "hi";`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, name, code)
			p.Expect(p.get("/").body).To(Equal("hi"))
			p.process.Terminate()
			p.await("exiting")
			// The first try may still come upon the connection that was closed.
			p.Eventually(func() error { return p.try("POST", "/", nil).err }).Should(MatchError(syscall.ECONNREFUSED))
			p.Expect(p.process.ExitCode()).To(Equal(-1))
		})
	}
}

func TestARestartedRuntimeLoadsItsCodeAgain(t *testing.T) { testRestart(t) }

func TestARestartedPooledRuntimeLoadsItsCodeAgain(t *testing.T) { testRestart(t, fromPool) }

func testRestart(t *testing.T, options ...option) {
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startSample(t, name, options...)
		if name == php {
			// An exit ends only its worker.
			p.Expect((<-p.begin("/?do=crash")).err).To(HaveOccurred())
			p.ended()
		} else {
			p.Expect((<-p.begin("/?do=exit")).err).To(HaveOccurred())
			p.Expect(guard.ExplainRestart(p.ended())).To(Equal(guard.Restart{Reason: "Exit", Message: "exited with code 3"}))
		}

		p.run()
		p.Expect(p.get("/").body).To(Equal("1"), "even a call that overtakes the kubelet's probe")

		// The kubelet stops a container that it restarts with SIGTERM too.
		p.process.Terminate()
		p.Expect(p.ended().ExitCode).To(BeZero())
		p.run()
		p.Expect(p.settled().State).To(Equal(guard.Loaded))
	})
}

func TestAHungRuntimeEndsItself(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, action string }{
		{python, "hang"}, {python, "freeze"}, {nodejs, "hang"}, {ruby, "hang"}, {perl, "hang"},
	} {
		t.Run(c.language+"/"+c.action, func(t *testing.T) {
			t.Parallel()
			p := startSample(t, c.language, withTimeout(500*time.Millisecond))
			p.begin("/?do=" + c.action)
			p.Expect(guard.ExplainRestart(p.ended()).Message).To(ContainSubstring("hung past its timeout"))
		})
	}
}

func TestAFailedLoadExplainsTheRestartThatRetriesIt(t *testing.T) {
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startPod(t, name, files{})
		p.Expect(p.settled().State).To(Equal(guard.Failed))
		p.process.Terminate()
		p.Expect(guard.ExplainRestart(p.ended()).Reason).To(Equal("LoadFailed"))
	})
}

func TestABusyRuntimeAnswersTheKubelet(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name)
		p.begin("/?do=" + blocking[name])
		p.await("progress")
		kubelet := *p
		kubelet.address = p.health
		p.Eventually(func() int { return kubelet.try("GET", "/", nil).status }).Should(Equal(http.StatusOK))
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

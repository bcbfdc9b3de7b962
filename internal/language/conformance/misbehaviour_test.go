package conformance

import (
	"net/http"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

// The guard treats all workers alike, so one language can play them all.
const unrulyWorker = `
import os, subprocess, sys, threading, time
from pathlib import Path
from flask import request

VOLUME = Path(os.environ["VOLUME"])
if (VOLUME / "broken").exists():
    raise ValueError("no database")
while (VOLUME / "slow").exists():
    time.sleep(0.01)
if (VOLUME / "short-lived").exists():
    threading.Timer(0.5, os._exit, [4]).start()

def to_guard(data):
    frame = sys._getframe()
    while "connection" not in frame.f_locals:
        frame = frame.f_back
    frame.f_locals["connection"].sendall(data)

def main():
    exec(request.get_data())
    return "fine"
`

func (p *pod) do(statements string) reply { return p.try("POST", "/", strings.NewReader(statements)) }

func TestAWorkerThatMisbehavesCostsOnlyItsOwnCall(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		statements string
		status     int
		log        string
	}{
		"garbage for a reply":   {`to_guard(b"\x00nonsense\r\n\r\n")`, 502, "sent an invalid reply"},
		"endless headers":       {`to_guard(b"HTTP/1.1 200 OK\r\n" + b"A: b\r\n" * 1_000_000)`, 502, "its headers are too long"},
		"an unasked upgrade":    {`to_guard(b"HTTP/1.1 101 X\r\n\r\n")`, 502, "switches protocols unasked"},
		"half a reply":          {`to_guard(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"); os._exit(1)`, 502, "did not finish its reply"},
		"two replies":           {`to_guard(b"HTTP/1.1 201 X\r\nContent-Length: 0\r\n\r\nHTTP/1.1 202 X\r\nContent-Length: 0\r\n\r\n")`, 201, "garbage on its socket"},
		"garbage on its pipe":   {`os.write(3, b"{" * 500_000 + b'\n{"event": "failed"}\n{"event": 1}\n')`, 200, "garbage to file descriptor 3"},
		"a closed pipe":         {`os.close(3); os.close(1); os.close(2)`, 200, ""},
		"a flood of output":     {`print("x" * 9_000_000 + "the end")`, 200, "the end"},
		"a fork that holds all": {`os.fork() and (time.sleep(0.2), os._exit(1)); os.setsid(); time.sleep(20); os._exit(0)`, 502, "exited with code 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, python, files{"main.py": unrulyWorker})
			p.Expect(p.do(c.statements).status).To(Equal(c.status))
			for range 3 {
				p.Expect(p.do("").body).To(Equal("fine"))
			}
			p.Expect(p.probe().State).To(Equal(guard.Loaded))
			p.Eventually(p.log).Should(ContainSubstring(c.log))
		})
	}
}

func TestTheProcessesOfAWorkerEndWithItAndOrphansAreReaped(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": unrulyWorker})
	p.Expect(p.do(`os.system("sleep 0.1 &"); subprocess.Popen(["sleep", "600"])`).body).To(Equal("fine"))
	p.Eventually(p.processes).Should(Equal(2))
	p.do("os._exit(1)")
	p.Expect(p.do("").body).To(Equal("fine"))
	p.Eventually(p.processes).Should(Equal(1))
}

func TestCodeHasAFolderForTemporaryFiles(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": unrulyWorker})
	p.Expect(p.do(`import tempfile; tempfile.TemporaryFile(dir=os.environ.get("TMPDIR", "/tmp"))`).body).To(Equal("fine"))
	if p.hardened {
		p.Expect(p.do(`assert (os.getuid(), os.getppid(), os.statvfs("/").f_flag & os.ST_RDONLY) == (65534, 1, 1)`).body).To(Equal("fine"))
	}
}

func TestAWorkerThatKeepsEndingByItselfIsNamedAndTriedAgain(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": unrulyWorker}, func(p *pod) { p.write("short-lived", "") })
	p.Eventually(func() int { return strings.Count(p.log(), "exited with code 4") }).Should(BeNumerically(">=", 3))
	p.Expect(p.probe().Restart).To(HaveField("ExitCode", 4))
	p.Expect(p.errors()).To(ConsistOf(HaveField("Message", "the worker exited with code 4")))
}

func TestAPodIsNotReadyWhileItHasNoWorker(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": unrulyWorker})
	ready := func() int { return p.get(guard.ReadyPath, guard.ProbeHeader, probeToken).status }
	p.Eventually(ready).Should(Equal(http.StatusOK))
	p.write("slow", "")
	p.do("os._exit(1)")
	p.Eventually(ready).Should(Equal(http.StatusServiceUnavailable))
	p.Expect(p.probe().State).To(Equal(guard.Loaded), "the kubelet must not restart it")
	p.Expect(os.Remove(p.path("slow"))).To(Succeed())
	p.Eventually(ready).Should(Equal(http.StatusOK))
}

func TestAPodRestartsOnlyWhenNoWorkerCanLoadAnyMore(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": unrulyWorker}, withConcurrency(2))
	p.Expect(p.settled().State).To(Equal(guard.Loaded))
	p.write("broken", "")
	p.do("os._exit(1)")
	p.Eventually(func() int { return strings.Count(p.log(), "cannot load the code at main.py:8") }).Should(BeNumerically(">", 3))
	p.Expect(p.do("").body).To(Equal("fine"))

	p.do("os._exit(1)")
	if r := p.do(""); r.err == nil { // The port may be closed already.
		p.expectRefusal(r, http.StatusServiceUnavailable, "NotLoaded", "")
	}
	p.Expect(p.ended()).To(Equal(1))
	p.Expect(p.read("termination-log")).To(ContainSubstring(guard.LoadFailedNote))
}

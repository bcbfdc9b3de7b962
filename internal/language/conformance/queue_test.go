package conformance

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard/worker"
)

func TestConcurrencyIsHowManyCallsRunAtOnce(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		for concurrency, running := range map[int]int{0: map[bool]int{false: 1, true: 5}[name == golang || name == nodejs], 3: 3} {
			p := startSample(t, name, withConcurrency(concurrency))
			var calls []<-chan reply
			for range 5 {
				calls = append(calls, p.begin("/?do=wait"))
			}
			p.Eventually(p.read).WithArguments("waiting").Should(HaveLen(running))
			p.Eventually(p.probe).Should(And(HaveField("InFlight", 5), HaveField("Waiting", 5-running)))
			p.write("go", "")
			for _, call := range calls {
				p.Expect((<-call).body).To(Equal("done"))
			}
		}
	})
}

// startBusy returns a pod whose only worker is in a call until the file "go" exists.
func startBusy(t *testing.T, name string, options ...option) (*pod, <-chan reply) {
	p := startSample(t, name, append(options, withConcurrency(1))...)
	running := p.begin("/?do=wait")
	p.await("waiting")
	return p, running
}

func TestTheQueueIsInOrderAndSkipsCallersWhoLeft(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p, _ := startBusy(t, name)
		var calls []<-chan reply
		for i := range 3 {
			calls = append(calls, p.begin("/"))
			p.Eventually(p.probe).Should(HaveField("Waiting", i+1))
			impatient := p.upload("/", 1)
			p.send(impatient, "x")
			p.Eventually(p.probe).Should(HaveField("Waiting", i+2))
			p.Expect(impatient.Close()).To(Succeed())
			p.Eventually(p.probe).Should(HaveField("Waiting", i+1))
		}
		p.write("go", "")
		for i, call := range calls {
			p.Expect((<-call).body).To(Equal(fmt.Sprint(i + 1)))
		}
		p.Expect(p.get("/").body).To(Equal("4"))
	})
}

func (p *pod) expectOverloaded(r reply) {
	p.t.Helper()
	p.expectRefusal(r, http.StatusServiceUnavailable, "Overloaded", "")
	p.Expect(r.header.Get("Retry-After")).To(Equal("1"))
	p.Expect(p.details().Shed).To(BeEquivalentTo(1))
}

func TestACallThatFindsTheQueueFullIsShedAndNeverRuns(t *testing.T) {
	t.Parallel()
	p, _ := startBusy(t, python)
	var waiting []net.Conn
	for range worker.MaxWaiting {
		waiting = append(waiting, p.upload("/", 0))
	}
	p.Eventually(p.probe).Should(HaveField("Waiting", worker.MaxWaiting))
	p.expectOverloaded(p.get("/"))
	p.write("go", "")
	for _, connection := range waiting {
		p.Expect(p.statusOn(connection)).To(Equal(http.StatusOK))
	}
	p.Expect(p.get("/").body).To(Equal(fmt.Sprint(worker.MaxWaiting + 1)))
}

func TestLongHeadersFillTheQueueSooner(t *testing.T) {
	t.Parallel()
	p, _ := startBusy(t, python)
	cookie := strings.Repeat("x", 38<<10) // Ten places.
	for range worker.MaxWaiting / 10 {
		p.send(p.dial(), "GET / HTTP/1.1\r\nHost: pod\r\nCookie: "+cookie+"\r\n\r\n")
	}
	p.Eventually(p.probe).Should(HaveField("Waiting", worker.MaxWaiting/10))
	p.expectOverloaded(p.get("/"))
}

func TestACallWhoseCallerLeftKeepsItsPlaceWhileItRuns(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withConcurrency(1))
		connection := p.upload("/?do=wait", 0)
		p.await("waiting")
		p.Expect(connection.Close()).To(Succeed())
		next := p.begin("/")
		p.Consistently(next, 300*time.Millisecond).ShouldNot(Receive())
		p.write("go", "")
		p.Expect((<-next).body).To(Equal("1"))
	})
}

func TestWorkAfterAReplyHoldsUpNoOtherCall(t *testing.T) {
	eachOf(t, []string{golang, python}, func(t *testing.T, name string) {
		p := startSample(t, name, withConcurrency(2), withTimeout(time.Hour))
		p.Expect(p.get("/?do=answer_and_wait").body).To(Equal("ok"))
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

func TestACallThatWaitsOrUploadsTooLongNeverRuns(t *testing.T) {
	t.Parallel()
	p := startSample(t, python, withTimeout(9*time.Second))
	stalled := p.upload("/", 10)
	// Together, these keep the worker for longer than the ten seconds that a call may wait.
	for i := range 2 {
		p.begin("/?do=wait")
		p.Eventually(p.probe).Should(And(HaveField("InFlight", i+2), HaveField("Waiting", i)))
	}
	p.expectOverloaded(p.get("/"))
	p.Expect(p.statusOn(stalled)).To(Equal(http.StatusRequestTimeout))
	p.write("go", "")
	p.Expect(p.get("/").body).To(Equal("1"))
}

func TestACallWaitsForASlowLoad(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": "import time\ntime.sleep(10.5)\n" + pyRight}, withTimeout(5*time.Second))
	p.Expect(p.get("/").body).To(Equal("right"))
}

func TestASlowCallerKeepsNoWorker(t *testing.T) {
	t.Parallel()
	p := startPod(t, python, files{"main.py": `from flask import request
def main(): return "x" * int(request.args["size"])`})
	p.send(p.upload("/?size=1", 1<<20), strings.Repeat("x", 1000))
	reader := p.upload("/?size=30000000", 0)
	p.Expect(reader.Read(make([]byte, 1))).To(Equal(1))
	p.Expect(p.get("/?size=2").body).To(Equal("xx"))
	p.Expect(p.probe().InFlight).To(BeNumerically(">=", 2))
}

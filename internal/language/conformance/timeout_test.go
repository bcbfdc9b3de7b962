package conformance

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// blocking names actions that note their progress, and never let their worker take another call.
var blocking = map[string]string{golang: "poll", python: "poll", nodejs: "microtasks", ruby: "poll", perl: "poll", php: "poll"}

func TestRunawayCodeIsStopped(t *testing.T) {
	runaways := map[string][]string{
		python: {"sleep", "poll", "spin", "backtrack", "catch_all", "catch_and_answer", "own_alarm"},
		nodejs: {
			"sleep", "poll", "spin", "backtrack", "never", "yield", "microtasks", "spin_after_await", "spin_in_timer",
		},
		ruby: {"poll", "spin", "backtrack", "catch_all", "catch_and_answer"},
		perl: {"poll", "spin", "backtrack", "catch_all", "catch_and_answer", "never"},
		php:  {"poll", "spin", "catch_all"},
	}
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(500*time.Millisecond))
		p.Expect(p.get("/").body).To(Equal("1"))
		for _, action := range runaways[name] {
			t.Log(action)
			p.expectRefusal(p.get("/?do="+action), http.StatusGatewayTimeout, "Timeout", "500ms")
		}
		p.Expect(p.try("POST", "/?do=endless_stream", nil).err).To(HaveOccurred(), "a cut reply must not look whole")
		p.Expect(p.get("/").body).To(Equal(map[bool]string{false: "2", true: "1"}[name == php]), "only PHP loses its state")
		p.Expect(p.probe().Restart).To(BeNil())
		p.Expect(p.log()).To(MatchRegexp(`stopped a call at main\.\w+:\d+ \(request "\w+", GET "/"\)`))
		p.expectTimeouts(len(runaways[name]) + 1)
		p.Expect(p.errors()).To(ContainElement(HaveField("File", p.language.InlineFile)))

		p.write("progress", "")
		p.Consistently(p.read, 300*time.Millisecond).WithArguments("progress").Should(BeEmpty())
	})
}

func TestCodeAfterASleepNeverRuns(t *testing.T) {
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(500*time.Millisecond))
		p.Expect(p.get("/?do=sleep").status).To(Equal(http.StatusGatewayTimeout))
		p.Consistently(p.read, 1200*time.Millisecond).WithArguments("progress").Should(BeEmpty())
	})
}

func TestRunawayCodeIsStoppedAfterItsCallerLeaves(t *testing.T) {
	eachOf(t, interpreters, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(time.Second))
		connection := p.upload("/?do=poll", 0)
		p.await("progress")
		p.Expect(connection.Close()).To(Succeed())
		p.Eventually(p.log).Should(ContainSubstring("stopped a call"))
		p.Expect(p.get("/").body).To(Equal("1"))
		p.write("progress", "")
		p.Consistently(p.read, 200*time.Millisecond).WithArguments("progress").Should(BeEmpty())
	})
}

func TestACallBehindARunawayIsAnswered(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(2*time.Second))
		runaway := p.begin("/?do=" + blocking[name])
		p.await("progress")
		p.Expect(p.get("/?do=work").body).To(Equal("done"))
		p.Expect((<-runaway).status).To(Equal(http.StatusGatewayTimeout))
	})
}

func TestAQueueLongerThanTheTimeoutIsLeftAlone(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withTimeout(time.Second))
		var calls []<-chan reply
		for range 14 {
			calls = append(calls, p.begin("/?do=work"))
		}
		for _, call := range calls {
			p.Expect((<-call).body).To(Equal("done"))
		}
	})
}

func TestNodeStopsALoopThatOutlivesItsCall(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs, withTimeout(500*time.Millisecond))
	p.Expect(p.get("/?do=spin_after_reply").body).To(Equal("done"))
	p.await("spinning")
	p.Expect(p.get("/").body).To(Equal("1"))
}

func TestNodeStopsALoopInAnEventListener(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs, withTimeout(time.Second))
	p.Expect(p.get("/?do=spin_on_event").status).To(Equal(http.StatusGatewayTimeout))
	p.Expect(p.get("/").body).To(Equal("1"))
	p.Expect(p.probe().Restart).To(BeNil())
}

func TestNodeAbortsTheSignalOfALateCall(t *testing.T) {
	t.Parallel()
	p := startSample(t, nodejs, withTimeout(500*time.Millisecond))
	p.Expect(p.get("/?do=abortable").status).To(Equal(http.StatusGatewayTimeout))
	p.await("aborted")
}

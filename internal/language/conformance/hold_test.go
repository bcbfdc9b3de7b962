package conformance

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// These tests set only lower bounds on times, which no load on the machine can break.

func withReplyHold(d time.Duration) option {
	return func(p *pod) { p.config.ReplyHoldMillis = d.Milliseconds() }
}

func TestOnlyLongRepliesToABodyAreHeld(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		// A reply that is held this long never comes.
		p := startSample(t, name, withReplyHold(time.Hour))
		p.Expect(p.call("POST", "/", strings.NewReader("x")).body).To(Equal("1"))
		p.Expect(p.call("POST", "/?do=long", chunked("x")).body).To(HaveLen(8000))
		p.Expect(p.get("/?do=long").body).To(HaveLen(8000))
	})
}

// The reply's first byte is what overtakes the router, and the body's last is what it must not follow too soon.
func TestAHeldReplySendsNothingUntilTheHoldHasPassedSinceTheBodyEnded(t *testing.T) {
	const hold = 100 * time.Millisecond
	expectHeld := func(p *pod, target string, length int) {
		connection := p.upload(target, 2)
		p.send(connection, "x")
		time.Sleep(hold) // A hold that counted from the request's head would now be over.
		ended := time.Now()
		p.send(connection, "x")

		wire := bufio.NewReader(connection)
		p.Expect(wire.Peek(1)).To(HaveLen(1))
		p.Expect(time.Since(ended)).To(BeNumerically(">=", hold*8/10), target)
		response, err := http.ReadResponse(wire, nil)
		p.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		p.Expect(io.ReadAll(response.Body)).To(HaveLen(length), target)
	}
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, withReplyHold(hold))
		expectHeld(p, "/?do=long", 8000)
		expectHeld(p, "/?do=stream", 3)
		expectHeld(p, "/?do=header", 2)
	})
}

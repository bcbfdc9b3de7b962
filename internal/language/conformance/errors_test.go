package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

// Tests that have a pod anyway call the helpers in this file, since a pod costs far more than they do.

func withToken(p *pod) {
	p.env, p.config.SecretEnv = append(p.env, "TOKEN=hunter2"), append(p.config.SecretEnv, "TOKEN")
}

func (p *pod) details() guard.Details {
	p.t.Helper()
	var report guard.Report
	p.Expect(json.Unmarshal([]byte(p.get(guard.DetailsPath, guard.ProbeHeader, probeToken).body), &report)).To(Succeed())
	return *report.Details
}

func (p *pod) errors() []guard.ErrorGroup { return p.details().Errors }

// kindAt returns the kind of an error on the first line of a file that has the statement.
func (p *pod) kindAt(errorType, file, statement string) guard.ErrorKind {
	source := p.read("deployarchive/" + file)
	if p.language.Name == golang {
		source = goSample(p.t)[file]
	}
	above, _, found := strings.Cut(source, statement)
	p.Expect(found).To(BeTrue(), statement)
	return guard.ErrorKind{Type: errorType, File: file, Line: strings.Count(above, "\n") + 1}
}

// expectException is for a pod's first errors. The target must raise "refused " and the token.
func (p *pod) expectException(target, errorType, file string) {
	p.t.Helper()
	const id = `the "same" id`
	for range 3 {
		r := p.get(target, guard.RequestIDHeader, id)
		p.Expect(r.status).To(Equal(http.StatusInternalServerError))
		p.Expect(r.header.Values(guard.RequestIDHeader)).To(ConsistOf(id))
	}
	kind := p.kindAt(errorType, file, "refused ")
	p.Eventually(p.errors).Should(ConsistOf(And(
		HaveField("ErrorKind", kind), HaveField("Count", int64(3)), HaveField("RequestID", id), HaveField("Message", "refused [redacted]"),
		HaveField("Traceback", And(ContainSubstring("refused [redacted]"), ContainSubstring(file))))))
	path, _, _ := strings.Cut(target, "?")
	headline := fmt.Sprintf("functionapp: the function failed at %s:%d with %s (request %q, GET %q)\n", file, kind.Line, errorType, id, path)
	p.Eventually(func() int { return strings.Count(p.log(), headline) }).Should(Equal(3))
	p.Expect(fmt.Sprint(p.errors(), p.log())).NotTo(ContainSubstring("hunter2"))
}

// expectSampleExceptions is for a new sample that has the token.
func (p *pod) expectSampleExceptions() {
	p.t.Helper()
	errorType := map[string]string{golang: "panic", python: "ValueError", nodejs: "Error", ruby: "ArgumentError", perl: "die", php: "InvalidArgumentException"}[p.language.Name]
	p.expectException("/orders/new?do=fail", errorType, p.language.InlineFile)

	// The message is a megabyte of characters that JSON escapes, of the token, and of lines like the guard's own.
	id := p.get("/?do=fail_at_length").header.Get(guard.RequestIDHeader)
	p.Eventually(p.errors).Should(ContainElement(And(
		HaveField("ErrorKind", p.kindAt(errorType, p.language.InlineFile, "functionapp: forged")), HaveField("RequestID", id), HaveField("Message", HavePrefix("😀\x01[redacted]\n")),
		HaveField("Traceback", ContainSubstring(p.language.InlineFile)))))
	for _, group := range p.errors() {
		p.Expect(len(group.Message)).To(BeNumerically("<=", guard.MaxErrorMessage))
		p.Expect(len(group.Traceback)).To(BeNumerically("<=", guard.MaxTraceback))
	}
	p.Eventually(p.log).Should(ContainSubstring(id))
	p.Expect(fmt.Sprint(p.errors(), p.log())).NotTo(MatchRegexp(`hunt|nter2|garbage`))
	p.Expect(p.log()).NotTo(ContainSubstring("\nfunctionapp: forged"))
}

// expectHeadersReachTheSample covers the headers that tracing needs, and those that only the guard may set.
func (p *pod) expectHeadersReachTheSample() {
	p.t.Helper()
	seen := func(name string, headers ...string) reply { return p.get("/?do=request_header&name="+name, headers...) }
	for name, value := range map[string]string{
		"Traceparent": "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "Tracestate": "a=1,b=2",
		"Baggage": "user=a%20b;ttl=1", "B3": "80f198ee56343ba8-e457b5a2e4d86bd1-1", guard.RequestIDHeader: "mine-1",
	} {
		p.Expect(seen(name, name, value).body).To(Equal(value))
	}
	for _, unfit := range []string{"", "ü", "a\tb", strings.Repeat("x", 129)} {
		r := seen(guard.RequestIDHeader, guard.RequestIDHeader, unfit, "X_Request_Id", "forged")
		p.Expect(r.body).To(And(MatchRegexp(`^[0-9a-f]{32}$`), Equal(r.header.Get(guard.RequestIDHeader))))
	}
	p.Expect(seen(guard.MirrorHeader, guard.MirrorHeader, "true", "X_FunctionApp_Mirror", "true").body).To(Equal("none"))
}

// expectTimeouts checks that so many calls have each counted once, as a Timeout and as nothing else.
func (p *pod) expectTimeouts(calls int) {
	p.t.Helper()
	p.Eventually(func() (count int) {
		for _, group := range p.errors() {
			p.Expect(group.Type).To(Equal(guard.Timeout))
			count += int(group.Count)
		}
		return count
	}).Should(Equal(calls))
}

func TestTheExceptionsOfOtherFrameworksAreGrouped(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, language, file, errorType, code string
	}{
		{"Django", python, "main.py", "LookupError", `import os
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import path
def fail(request): raise LookupError("refused " + os.environ["TOKEN"])
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"])
urlpatterns, application = [path("fail", fail)], get_wsgi_application()`},
		{"Fastify", nodejs, "main.js", "RangeError", `module.exports = require("fastify")()
  .get("/missing", async () => { throw Object.assign(new Error(), { statusCode: 404 }); })
  .get("/fail", async () => { throw new RangeError("refused " + process.env.TOKEN); });`},
		{"PSGI", perl, "app.psgi", "My::Error", `package My::Error { use overload '""' => sub { $_[0]{text} } }
sub {
    return [404, [], []] if $_[0]{PATH_INFO} ne '/fail';
    die bless { text => "refused $ENV{TOKEN}" }, 'My::Error';
};`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, c.language, files{c.file: c.code}, withFrameworks, withToken)
			p.Expect(p.get("/missing").status).To(Equal(http.StatusNotFound))
			p.expectException("/fail", c.errorType, c.file)
		})
	}
}

// expectCallsAreRemembered is for a sample that has had no call.
func (p *pod) expectCallsAreRemembered() {
	p.t.Helper()
	if *local {
		return // No timer calls an app there.
	}
	internal := []string{"X-Fission-Full-Url", guard.InternalPrefix + "team/hello"}
	p.get("/?do=fail", slices.Concat(internal, []string{guard.TimerHeader, "nightly"})...)
	p.get("/?do=custom", slices.Concat(internal, []string{guard.TimerHeader, "hourly"})...)
	p.get("/?do=missing", "X-Fission-Full-Url", "/hello", guard.TimerHeader, "public")
	p.get("/?do=missing", slices.Concat(internal, []string{guard.TimerHeader, "at-the-root", "X-Fission-Params-" + guard.RootParameter, "any"})...)
	p.Expect(p.try("POST", "/?do=fail_in_stream", nil).err).To(HaveOccurred())
	p.Eventually(p.details).Should(HaveField("Traffic", And(HaveField("Calls", int64(5)), HaveField("Failed", int64(2)))))
	p.Expect(p.details().Timers).To(And(HaveLen(2), HaveKeyWithValue("nightly", HaveField("Status", 500)), HaveKeyWithValue("hourly", HaveField("Status", 201))))
	p.Expect(p.probe().Details).To(BeNil())
}

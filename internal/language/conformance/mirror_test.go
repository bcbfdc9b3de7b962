package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/mirror"
)

// mirrored notes each call that it gets, and has its faults only as the candidate.
const mirrored = `const fs = require("fs"), { VOLUME, CANDIDATE } = process.env;
module.exports = async ({ request: r }) => {
  const seen = [r.method, r.host, r.get("X-Forwarded-Prefix"), r.url, r.get("X-Request-Id"), r.body, r.get("X-FunctionApp-Mirror")];
  fs.appendFileSync(VOLUME + "/seen", seen.join(" ") + "\n");
  while (CANDIDATE && r.path === "/hang" && !fs.existsSync(VOLUME + "/go")) await new Promise((wake) => setTimeout(wake, 10));
  if (CANDIDATE && r.query.n % 10 === 0) throw new TypeError("one in ten");
  if (r.path === "/events") return { status: 200, headers: { "Content-Type": "text/event-stream" }, body: "data: 1\n\n" };
  return { at: performance.now(), items: [{ price: CANDIDATE && r.path === "/price" ? 2 : 1 }] };
};`

// order posts a mirror's order, which also renews its lease.
func (p *pod) order(order guard.MirrorOrder) guard.MirrorResult {
	p.t.Helper()
	body, err := json.Marshal(order)
	p.Expect(err).NotTo(HaveOccurred())
	var report guard.Report
	p.Expect(json.Unmarshal([]byte(p.call("POST", guard.MirrorPath, bytes.NewReader(body), guard.ProbeHeader, probeToken).body), &report)).To(Succeed())
	return *report.Mirror
}

// The end of a lease is left to the tests of package mirror, which need not wait for it.
func TestAMirrorComparesTwoPods(t *testing.T) {
	t.Parallel()
	const candidatesToken = "another-token"
	stable := startPod(t, nodejs, files{"main.js": mirrored})
	candidate := startPod(t, nodejs, files{"main.js": mirrored}, withEnv("CANDIDATE=yes"), func(p *pod) { p.config.ProbeToken = candidatesToken })
	g, order := stable.WithT, guard.MirrorOrder{}
	begin := func(id string, change func()) {
		order = guard.MirrorOrder{
			ID: id, Targets: []string{candidate.address}, Token: candidatesToken, TimeoutMillis: patience.Milliseconds(),
			Calls: 100, Methods: []string{"GET"}, CompareBody: true, Ignore: []string{"at"},
		}
		change()
		candidate.write("seen", "")
		g.Expect(stable.order(order)).To(Equal(guard.MirrorResult{ID: id}))
	}
	result := func() (result guard.MirrorResult) {
		g.Eventually(func() int { result = stable.order(order); return result.InFlight }).Should(BeZero())
		return result
	}
	g.Expect(stable.settled().Error).To(BeNil())

	begin("one in ten", func() { order.Calls = 20 })
	for n := range 25 {
		g.Expect(stable.get(fmt.Sprint("/?n=", n)).status).To(Equal(http.StatusOK))
		result()
	}
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID, Calls: 20, Failed: 2}))
	var report guard.Report
	g.Expect(json.Unmarshal([]byte(candidate.get(guard.DetailsPath, guard.ProbeHeader, candidatesToken).body), &report)).To(Succeed())
	g.Expect(report.Details.Errors).To(ConsistOf(And(HaveField("Type", "TypeError"), HaveField("Count", int64(2)))))
	g.Expect([]int64{report.Details.Traffic.Calls, report.BusyMillis}).To(HaveEach(BeZero()), "a copy is no caller's call")

	begin("bodies", func() {})
	stable.get("/price")
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID, Calls: 1, Different: 1, Differences: []string{"$.items[*].price"}}))

	post := func(body string) {
		stable.call("POST", "/a/b?x=1", chunked(body), "Content-Type", "text/plain", "X-Fission-Full-Url", "/shop/a%2Fb?x=1",
			"X-Forwarded-Host", "example.com", guard.RequestIDHeader, "id-1")
	}
	begin("not copied", func() {})
	post("hello")
	stable.get("/events")
	stable.get("/", "Connection", "Upgrade", "Upgrade", "websocket")
	stable.get("/", "X-Fission-Full-Url", guard.InternalPrefix+"hello", guard.TimerHeader, "nightly")
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID}))

	begin("posts", func() { order.Methods = []string{"POST"} })
	post(strings.Repeat("x", mirror.MaxBody+1))
	post("hello")
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID, Calls: 1}))
	g.Expect(candidate.read("seen")).To(Equal("POST example.com /shop /a%2Fb?x=1 id-1 hello true\n"))
	g.Expect(stable.read("seen")).To(HaveSuffix("POST example.com /shop /a%2Fb?x=1 id-1 hello \n"))

	begin("a stranger's guard", func() { order.Token = "that of a pod which has gone" })
	stable.get("/")
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID, Undelivered: 1}))
	g.Expect(candidate.read("seen")).To(BeEmpty())

	// No copy ends until the test says so, and yet every caller is answered.
	begin("hangs", func() {})
	for range 2 * mirror.MaxCopies {
		stable.order(order)
		g.Expect(stable.get("/hang").status).To(Equal(http.StatusOK))
	}
	order.Calls = 0
	g.Expect(stable.order(order)).To(Equal(guard.MirrorResult{ID: order.ID, InFlight: mirror.MaxCopies}))
	candidate.write("go", "")
	g.Expect(result()).To(Equal(guard.MirrorResult{ID: order.ID, Calls: mirror.MaxCopies}))
}

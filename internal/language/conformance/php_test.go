package conformance

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestPHPAnswersForAnExitOrAFatalError(t *testing.T) {
	t.Parallel()
	p := startSample(t, php)
	for action, cause := range map[string]string{"quit": "called exit", "fatal": "Cannot redeclare"} {
		p.Expect(p.get("/?do="+action).status).To(Equal(http.StatusInternalServerError), action)
		p.Eventually(p.log).Should(MatchRegexp("the function failed.*\n.*" + cause))
		p.Expect(p.get("/").body).To(Equal("1"), "a new worker answers after "+action)
	}
	p.Expect(p.errors()).To(And(ConsistOf(HaveField("Type", "exit"), HaveField("Type", "FatalError")), HaveEach(HaveField("Count", int64(1)))))
}

func TestPHPScriptsRunForEachCall(t *testing.T) {
	t.Parallel()
	const greet = `echo 'hello ', $request->getQueryParams()['name'];`
	for name, c := range map[string]struct{ entrypoint, code string }{
		"plain":           {"", asWindowsSaves("<?php\n$logger->info('called');\n" + greet)},
		"with an exit":    {"", "<?php " + greet + " exit; echo 'too much';"},
		"with a function": {"main.php", "<?php function helper() {} " + greet},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startPod(t, php, files{"main.php": c.code}, withEntrypoint(c.entrypoint))
			var calls []<-chan reply
			for caller := range 30 {
				calls = append(calls, p.begin(fmt.Sprint("/?name=", caller)))
			}
			for caller, call := range calls {
				p.Expect((<-call).body).To(Equal(fmt.Sprint("hello ", caller)))
			}
			p.Expect(p.probe().Restart).To(BeNil())
		})
	}
}

func TestARunawayPHPScriptIsStopped(t *testing.T) {
	t.Parallel()
	p := startPod(t, php, files{"main.php": `<?php while ($request->getQueryParams()); echo 'fine';`}, withTimeout(500*time.Millisecond))
	p.Expect(p.get("/?spin").status).To(Equal(http.StatusGatewayTimeout))
	p.Expect(p.get("/").body).To(Equal("fine"))
	p.Expect(p.probe().Restart).To(BeNil())
}

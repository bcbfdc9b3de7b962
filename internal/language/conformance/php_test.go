package conformance

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func TestPHPOutlivesItsWorker(t *testing.T) {
	t.Parallel()
	p := startSample(t, php)
	for action, cause := range map[string]string{"exit": "called exit", "fatal": "Cannot redeclare", "killed": "was killed"} {
		p.Expect(p.get("/?do="+action).status).To(Equal(http.StatusInternalServerError), action)
		p.Eventually(p.log).Should(MatchRegexp("the function failed: .*" + cause))
		p.Expect(p.get("/").body).To(Equal("1"), "a new worker answers after "+action)
	}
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
			for _, caller := range []string{"a", "b", "c"} {
				p.Expect(p.get("/?name=" + caller).body).To(Equal("hello " + caller))
			}
		})
	}
}

func TestPHPRestartsWhenANewWorkerCannotLoad(t *testing.T) {
	t.Parallel()
	code := `<?php if (file_exists(__DIR__ . '/broken')) { throw new Exception('no database'); } function handler() { exit; }`
	p := startPod(t, php, files{"main.php": code})
	p.Expect(p.settled().State).To(Equal(guard.Loaded))
	p.write("deployarchive/broken", "")
	p.call("POST", "/", strings.NewReader("x"))
	p.Expect(guard.ExplainRestart(p.ended()).Reason).To(Equal("LoadFailed"))
}

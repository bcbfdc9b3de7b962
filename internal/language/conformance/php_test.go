package conformance

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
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

func TestPHPForksItsWorkerWhileWarm(t *testing.T) {
	t.Parallel()
	start := func(meanwhile func(p *pod, worker int)) (early, answering string) {
		p := startPod(t, php, files{"main.php": `<?php function handler() { return (string) getmypid(); }`}, fromPool, func(p *pod) {
			p.whileWarm = func() {
				early = p.onlyChildOf(p.onlyChildOf(strconv.Itoa(p.process.Command.Process.Pid)))
				worker, _ := strconv.Atoi(early)
				meanwhile(p, worker)
			}
		})
		return early, p.get("/").body
	}
	g := NewWithT(t)

	early, answering := start(func(*pod, int) {})
	g.Expect(answering).To(Equal(early))

	early, answering = start(func(p *pod, worker int) {
		p.Expect(syscall.Kill(worker, syscall.SIGKILL)).To(Succeed())
		p.Eventually(os.ReadFile).WithArguments(fmt.Sprintf("/proc/%d/status", worker)).Should(ContainSubstring("zombie"))
	})
	g.Expect(answering).To(MatchRegexp(`^\d+$`), "another takes the place of one that has died")
	g.Expect(answering).NotTo(Equal(early))
}

func (p *pod) onlyChildOf(pid string) (child string) {
	p.Eventually(func() string {
		statuses, _ := filepath.Glob("/proc/[0-9]*/status")
		for _, path := range statuses {
			if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+pid+"\n") {
				child = filepath.Base(filepath.Dir(path))
			}
		}
		return child
	}).ShouldNot(BeEmpty())
	return child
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

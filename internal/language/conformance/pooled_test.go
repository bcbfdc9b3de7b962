package conformance

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
	"functionapp.dev/operator/internal/language/catalogue"
)

func TestAPooledPodIsFurnishedBeforeItsCodeLoads(t *testing.T) {
	// Each reads at its top level, and fails with what it read.
	quoting := map[string]files{
		python: {"main.py": `import os
e = os.environ
raise ValueError(" ".join([e["PLAIN"], e["TOKEN"], open(e["PATH_TO_FILE"]).read()]))`},
		nodejs: {"main.js": `const e = process.env
throw new Error([e.PLAIN, e.TOKEN, require("fs").readFileSync(e.PATH_TO_FILE, "utf8")].join(" "))`},
		ruby: {"main.rb": `raise [ENV['PLAIN'], ENV['TOKEN'], File.read(ENV['PATH_TO_FILE'])].join(' ')`},
		perl: {"main.pl": `open my $file, '<', $ENV{PATH_TO_FILE}; die join ' ', @ENV{qw(PLAIN TOKEN)}, <$file>;`},
		php: {"main.php": `<?php function handler() {}
throw new Exception(implode(' ', [getenv('PLAIN'), $_ENV['TOKEN'], file_get_contents($_SERVER['PATH_TO_FILE'])]));`},
	}
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startPod(t, name, quoting[name], fromPool, func(p *pod) {
			p.write("variables/TOKEN", "hunter2")
			p.write("fetched/colour", "green")
			p.config.Env = map[string]string{"PLAIN": "grüße=$HOME", "PATH_TO_FILE": p.path("configs/team/theme/colour")}
			p.config.EnvDirs = []string{p.path("variables"), p.path("absent")}
			p.config.Links = map[string]string{p.path("configs/team/theme"): p.path("fetched")}
			p.config.SecretEnv = []string{"TOKEN"}
		})
		p.Expect(p.settled().Error.Message).To(ContainSubstring("grüße=$HOME [redacted] green"))
	})
}

func TestAPooledPodRefusesASecondFunction(t *testing.T) {
	eachLanguage(t, func(t *testing.T, name string) {
		p := startSample(t, name, fromPool)
		p.Expect(p.specialize().status).To(Equal(http.StatusConflict))
		p.Expect(p.get("/").body).To(Equal("1"))
	})
}

func TestAWarmedUpPodStopsARunawayFirstCall(t *testing.T) {
	eachInterpreter(t, func(t *testing.T, name string) {
		p := startSample(t, name, fromPool, withTimeout(500*time.Millisecond))
		p.expectRefusal(p.get("/?do=spin"), http.StatusGatewayTimeout, "Timeout", "500ms")
		p.Expect(p.get("/").body).To(Equal("1"), "the same process answers")
	})
}

func TestAWatchdogThatIsOlderThanItsAppEndsAHungRuntime(t *testing.T) {
	t.Parallel()
	for _, name := range []string{ruby, perl} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startSample(t, name, fromPool, withTimeout(500*time.Millisecond))
			p.begin("/?do=hang")
			p.Expect(guard.ExplainRestart(p.ended()).Message).To(ContainSubstring("hung past its timeout"))
		})
	}
}

func TestAWarmPodHoldsTheGuardOutOfTheCodesSight(t *testing.T) {
	t.Parallel()
	for name, code := range map[string]string{
		python: "import os\ndef main(): return os.environ.get('%s', 'unset')",
		ruby:   "def handler = ENV.fetch('%s', 'unset')",
		perl:   "sub { $ENV{%s} // 'unset' }",
		php:    "<?php function handler() { return getenv('%[1]s') ?: $_SERVER['%[1]s'] ?? 'unset'; }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, _ := catalogue.Find(name)
			p := startPod(t, name, files{l.InlineFile: fmt.Sprintf(code, language.WarmUpVariable)}, fromPool)
			p.Expect(filepath.Glob(p.path("deployarchive/*" + filepath.Ext(l.InlineFile)))).To(HaveLen(1))

			answer := p.get("/")
			p.Expect(answer.header.Get(guard.RevisionHeader)).To(Equal("hello-1"))
			p.Expect(answer.body).To(Equal("unset"))
		})
	}
}

func TestNodeWarmsUpByStartingTheWatchdogsThread(t *testing.T) {
	t.Parallel()
	code := `const next = new (require("worker_threads").Worker)("", { eval: true }).threadId;
const spare = globalThis[Symbol.for("functionapp.spareThread")].threadId;
module.exports = () => [spare, next, process.env.` + language.WarmUpVariable + ` ?? "unset"].join();`
	p := startPod(t, nodejs, files{"main.js": code}, fromPool)
	p.Expect(p.get("/").body).To(Equal("1,2,unset"), "the guard starts no thread of its own")
}

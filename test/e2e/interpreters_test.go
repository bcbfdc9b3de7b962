package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// Each says what it found in its environment and its Secret's file when it loaded, or "fine" if it has none.
var (
	unrulyRuby = Files("ruby", map[string]v1alpha1.FileText{"main.rb": `
FOUND = [*ENV['MODE'], *Dir['/secrets/*/api/token'].map { |path| File.read(path) }].join(' ')

def handler(context)
  case context.request.query_string
  when 'do=exit' then exit!(3)
  when 'do=hang' then ''.crypt('$6$rounds=999999999$salt')
  when 'do=sleep' then sleep 600
  else FOUND.empty? ? 'fine' : FOUND
  end
end`})
	unrulyPerl = Files("perl", map[string]v1alpha1.FileText{"main.pl": `use POSIX ();
my $found = join ' ', $ENV{MODE} // (), map { open my $file, '<', $_; <$file> } glob '/secrets/*/api/token';

sub {
    my $action = $_[0]->query_parameters->get('do') // '';
    POSIX::_exit(3) if $action eq 'exit';
    POSIX::sigprocmask(POSIX::SIG_BLOCK(), POSIX::SigSet->new(1 .. 31)) if $action eq 'hang';
    sleep 600 if $action;
    return $found || 'fine';
}`})
	unrulyPHP = Files("php", map[string]v1alpha1.FileText{"main.php": `<?php
define('FOUND', trim(getenv('MODE') . ' ' . implode(array_map('file_get_contents', glob('/secrets/*/api/token')))));

function handler($context) {
    return match ($context['request']->getQueryParams()['do'] ?? '') {
        'crash' => posix_kill(getmypid(), SIGKILL),
        'hoard' => str_repeat('x', 1 << 30),
        'sleep' => sleep(600),
        default => FOUND ?: 'fine',
    };
}`})
)

var _ = Describe("Ruby, Perl and PHP", Label("interpreters", "extended"), func() {
	It("run their samples", func() {
		namespace := NewNamespace("samples")
		languages := []string{"ruby", "perl", "php"}
		for _, language := range languages {
			Kubectl("apply", "--namespace="+namespace, "--filename=../../config/samples/languages/"+language+".yaml")
		}
		for _, language := range languages {
			app := App{Namespace: namespace, Name: "hello-" + language}
			app.WaitReady()
			Expect(Call(load.Request{URL: app.URL() + "?name=Ada"})).To(Say("Hello, Ada!\n"))
		}
	})

	DescribeTable("serve again after a crash or a hang, and an event says why",
		func(code Option, faults ...workerFault) {
			app := Deploy(NewNamespace("recovery"), "unruly", code, Timeout("2s"))
			for _, fault := range faults {
				recoverFrom(app, fault)
				expectWarning(app, fault.reason, fault.message)
			}
		},
		Entry("Ruby", unrulyRuby, exiting, hanging),
		Entry("Perl", unrulyPerl, exiting, hanging),
		Entry("PHP", unrulyPHP, workerFault{"crash", http.StatusBadGateway, "RuntimeExit", "signal 9"}),
	)

	It("serve again after PHP's worker has run out of memory", func() {
		app := Deploy(NewNamespace("hoard"), "php", unrulyPHP, LittleMemory)
		Expect(app.Do("hoard").Status).To(BeNumerically(">=", http.StatusInternalServerError))
		Eventually(app.Call).Should(Say("fine"))
	})

	It("get their variables and Secrets in a pool, and keep their timeout", func() {
		namespace := NewNamespace("pools")
		Create(secretWith(namespace, "api", "token", "hidden"))
		var apps []App
		for name, code := range map[string]Option{"ruby": unrulyRuby, "perl": unrulyPerl, "php": unrulyPHP} {
			apps = append(apps, NewApp(namespace, name, code, Pooled(""), Timeout("2s"), secretVariable("MODE", "api", "token"), secretFiles("api")))
		}
		for _, app := range apps {
			app.WaitReady()
			Expect(app.Do("sleep")).To(HaveField("Status", http.StatusGatewayTimeout), app.Name)
			Eventually(app.Call).Should(Say("hidden hidden"), app.Name)
		}
	})
})

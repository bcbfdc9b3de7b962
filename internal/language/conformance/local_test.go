package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

var local = flag.Bool("local", false, "Serve the code with kubectl fnapp run, in place of a pod.")

// onlyInPods gives the reason for each row that cannot apply under -local, by the start of its name.
var onlyInPods = map[string]string{
	"TestSpecializingAgainChangesNothing":                   "there is no fetcher",
	"TestARestartedContainerLoadsItsCodeAgain":              "there is no kubelet",
	"TestAFailedLoadExplainsTheRestartThatRetriesIt":        "there is no kubelet",
	"TestAPodRestartsOnlyWhenNoWorkerCanLoadAnyMore":        "there is no kubelet",
	"TestAModuleWithTheNameOfOneOfTheImagesFilesIsTheUsers": "there is no image",
	"TestAnImageThatLacksWhatAWorkerNeedsIsNamed":           "there is no image",
	"TestGoIsBuiltAsAStaticProgramUnlessItNeedsC":           "the program goes into no image",
	"TestAMirrorComparesTwoPods":                            "there is no candidate",
	"TestOnlyLongRepliesToABodyAreHeld":                     "only Fission's router needs the hold",
	"TestAHeldReplySendsNothing":                            "only Fission's router needs the hold",
	"TestARequestThatAWorkerCannotReadCostsNoOtherCall":     "a route refuses these methods before a guard sees them",

	"TestEntrypointIsFound/python/the_only_file_beside_installed_packages":  "only a builder writes that folder",
	"TestLoadErrorNamesPlaceAndCure/php/BOM_before_a_namespace":             "packing mends the file",
	"TestAServerThatDoesNotGetReadyIsNamedWithItsLastOutput/has_CRLF_in_it": "packing mends the file",
}

var buildPlugin = sync.OnceValues(func() (string, error) {
	program := filepath.Join(buildDir, "kubectl-fnapp")
	return program, goBuild(exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/kubectl-fnapp"))
})

// runLocally gives the code and the pod's settings to the plugin, as a user would.
func (p *pod) runLocally(code files) *pod {
	for name, reason := range onlyInPods {
		if strings.HasPrefix(p.t.Name(), name) {
			p.t.Skip(reason)
		}
	}
	if p.config.Pooled {
		p.t.Skip("there is no pool")
	}
	// Code reads a Secret's files from a path of the user's, and they are redacted if they are variables too.
	secretFiles, _ := filepath.Glob(p.path("secrets/*/*/*"))
	for i, file := range secretFiles {
		content, _ := os.ReadFile(file)
		p.env, p.config.SecretEnv = append(p.env, fmt.Sprintf("FILE_%d=%s", i, content)), append(p.config.SecretEnv, fmt.Sprint("FILE_", i))
	}
	for name, content := range code {
		p.write("deployarchive/"+name, content)
	}
	settings, err := json.Marshal(p.asApp())
	p.Expect(err).NotTo(HaveOccurred())
	p.write("deployarchive/functionapp.yaml", string(settings))
	p.makeDir(p.path("tmp"))
	p.Expect(os.Symlink(filepath.Join(p.imageDir(), "node_modules"), p.path("node_modules"))).To(Succeed())

	plugin, err := buildPlugin()
	p.Expect(err).NotTo(HaveOccurred())
	_, port, _ := net.SplitHostPort(p.address)
	command := exec.Command(plugin, "run", p.path("deployarchive"), "--port", port, "--env", "VOLUME="+p.dir)
	for _, variable := range p.env {
		command.Args = append(command.Args, "--env", variable)
	}
	libraries := filepath.Join(p.imageDir(), "lib")
	command.Env = append(os.Environ(), "TMPDIR="+p.path("tmp"), "VIRTUAL_ENV="+p.virtualenv, "COMPOSER_HOME="+p.imageDir(),
		"RUBYLIB="+libraries, "PERL5LIB="+libraries, "RUBYOPT=-EUTF-8", "GOFLAGS=", "GOPROXY=off")
	p.start(command)
	return p
}

// asApp returns the settings from which the pod's guard.Config would come. The rows run the static check themselves.
func (p *pod) asApp() *v1alpha1.FunctionApp {
	c, app := p.config, &v1alpha1.FunctionApp{}
	app.Name, app.Annotations = c.App, map[string]string{v1alpha1.SkipStaticCheckAnnotation: "true"}
	app.Spec = v1alpha1.FunctionAppSpec{
		Language: p.language.Name,
		Settings: v1alpha1.Settings{
			Version: c.Version, Entrypoint: c.Entrypoint, MaxRequestBody: resource.NewQuantity(c.MaxRequestBytes, resource.BinarySI),
			Timeout: v1alpha1.Duration(c.Timeout().String()), LoadTimeout: v1alpha1.Duration(c.LoadTimeout().String()),
		},
		Route:            &v1alpha1.Route{Prefix: new(true), StripPrefix: new(true)},
		AdditionalRoutes: []v1alpha1.Route{{Path: "/shop", Prefix: new(true), StripPrefix: new(true)}},
	}
	if c.Concurrency > 0 {
		app.Spec.Scaling = &v1alpha1.Scaling{Concurrency: new(int32(c.Concurrency))}
	}
	if c.Server != nil {
		app.Spec.Server = &v1alpha1.Server{Command: c.Server.Command, ReadyPath: c.Server.ReadyPath}
	}
	for _, name := range c.SecretEnv {
		key := &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "secret", Optional: true}, Key: name}
		app.Spec.Env = append(app.Spec.Env, v1alpha1.EnvVar{Name: name, ValueFrom: &v1alpha1.EnvVarSource{SecretKeyRef: key}})
	}
	return app
}

var printedError = regexp.MustCompile(`(?m)^error: (\w+): (?:([\w/-]+(?: \w+)?\.[a-z]+)(?::(\d+))?: )?(.*)\n`)

// localReport reads the plugin's output for as long as it has no guard that serves.
func (p *pod) localReport() (_ guard.Report, noGuard bool) {
	if !*local {
		return guard.Report{}, false
	}
	output := string(p.process.Err.Contents())
	if strings.Contains(output, "Serving hello-1 at ") {
		return guard.Report{}, false
	}
	parts := printedError.FindStringSubmatch(output)
	if parts == nil {
		p.Expect(output).NotTo(MatchRegexp(`(?m)^error: .*\n`))
		return guard.Report{State: guard.Loading}, true
	}
	failure := &guard.LoadError{Reason: parts[1], File: parts[2], Message: parts[4]}
	failure.Line, _ = strconv.Atoi(parts[3])
	return guard.Report{State: guard.Failed, Error: failure}, true
}

// aim sends a probe straight to the guard behind the plugin, and a call for which a row plays the router to the path that it was made to.
func (p *pod) aim(request *http.Request) *http.Request {
	if !*local {
		return request
	}
	if called, err := url.ParseRequestURI(request.Header.Get("X-Fission-Full-Url")); err == nil {
		request.URL = request.URL.ResolveReference(called)
	} else if request.Header.Get(guard.ProbeHeader) == probeToken && request.Header.Get("X-Fission-Function-Name") == "" {
		pid := p.guardPID()
		var config guard.Config
		content, err := os.ReadFile(fmt.Sprintf("/proc/%d/cwd/../code/%s", pid, guard.ConfigFile))
		p.Expect(json.Unmarshal(content, &config), err).To(Succeed())
		request.Header.Set(guard.ProbeHeader, config.ProbeToken)
		request.URL.Host = fmt.Sprint("127.0.0.1:", listeningPort(pid))
	}
	return request
}

func (p *pod) guardPID() int {
	started := p.process.Command.Process.Pid
	if !*local {
		return started
	}
	p.Eventually(p.log).Should(ContainSubstring("Serving hello-1 at "))
	pids := descendants(started)
	at := slices.IndexFunc(pids, func(pid int) bool {
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return strings.HasPrefix(string(arguments), "functionapp-guard")
	})
	p.Expect(at).NotTo(Equal(-1), "the plugin has no guard")
	return pids[at]
}

var listeningSocket = regexp.MustCompile(`0100007F:(\w+) \S+ 0A(?: +\S+){5} +(\d+)`)

func listeningPort(pid int) (port int64) {
	sockets, _ := os.ReadFile("/proc/net/tcp")
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for i, name := range descriptors {
		descriptors[i], _ = os.Readlink(name)
	}
	for _, socket := range listeningSocket.FindAllStringSubmatch(string(sockets), -1) {
		if slices.Contains(descriptors, "socket:["+socket[2]+"]") {
			port, _ = strconv.ParseInt(socket[1], 16, 32)
		}
	}
	return port
}

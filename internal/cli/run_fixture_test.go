//go:build linux

package cli

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

const pluginName = "kubectl-fnapp"

// init turns the test binary into the plugin, for the tests that need it as a process.
func init() {
	if os.Args[0] == pluginName {
		os.Exit(Run(context.Background(), os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
	}
}

// laptop has an app's folder, and runs the plugin there with no cluster.
type laptop struct {
	*WithT
	t *testing.T
	// temp is the plugin's TMPDIR.
	folder, temp string
	env          []string
	plugin       *gexec.Session
	url          string
}

func newLaptop(t *testing.T, files map[string]string) *laptop {
	t.Parallel()
	l := &laptop{WithT: NewWithT(t), t: t, folder: filepath.Join(t.TempDir(), "hello")}
	l.SetDefaultEventuallyTimeout(time.Minute)
	temp, err := os.MkdirTemp("", "run") //nolint:usetesting // The path of t.TempDir is too long for a socket.
	l.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	runtimes, _ := filepath.Abs("../../test/runtimes")
	l.temp, l.env = temp, []string{
		"TMPDIR=" + temp, "KUBECONFIG=" + os.DevNull, "VIRTUAL_ENV=",
		"RUBYLIB=" + runtimes + "/ruby/lib", "PERL5LIB=" + runtimes + "/perl/lib", "COMPOSER_HOME=" + runtimes + "/php",
	}
	l.Expect(os.Mkdir(l.folder, 0o755)).To(Succeed())
	for name, content := range files {
		l.save(name, content)
	}
	return l
}

func (l *laptop) path(name string) string { return filepath.Join(l.folder, name) }

// save replaces a file as editors do, by a rename.
func (l *laptop) save(name, content string) {
	l.Expect(os.MkdirAll(filepath.Dir(l.path(name)), 0o755)).To(Succeed())
	l.Expect(os.WriteFile(l.path(name+"~"), []byte(content), 0o755)).To(Succeed())
	l.Expect(os.Rename(l.path(name+"~"), l.path(name))).To(Succeed())
}

func (l *laptop) start(args ...string) *gexec.Session {
	program, err := os.Executable()
	l.Expect(err).NotTo(HaveOccurred())
	plugin, err := gexec.Start(&exec.Cmd{Path: program, Args: append([]string{pluginName}, args...), Dir: l.folder, Env: append(os.Environ(), l.env...), WaitDelay: time.Minute}, nil, nil)
	l.Expect(err).NotTo(HaveOccurred())
	l.t.Cleanup(func() {
		if <-plugin.Kill().Exited; l.t.Failed() {
			l.t.Logf("%s:\n%s", args, plugin.Err.Contents())
		}
	})
	l.plugin = plugin
	return plugin
}

// finish runs a command to its end, and returns all that it printed.
func (l *laptop) finish(exitCode int, args ...string) string {
	l.t.Helper()
	l.Eventually(l.start(args...)).Should(gexec.Exit(exitCode))
	return l.output()
}

func (l *laptop) output() string {
	return string(l.plugin.Out.Contents()) + string(l.plugin.Err.Contents())
}

var localURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// run returns once the first load has ended, in either way.
func (l *laptop) run(flags ...string) {
	l.start(append([]string{"run", ".", "--port=0"}, flags...)...)
	l.Eventually(l.output).Should(MatchRegexp(localURL.String()))
	l.url = localURL.FindString(l.output())
}

func (l *laptop) await(pattern string) {
	l.t.Helper()
	l.Eventually(l.plugin.Err).Should(gbytes.Say(pattern))
}

// call returns the status and the body, or the error. Its POST is never sent twice.
func (l *laptop) call(method, path, body string) string {
	request, _ := http.NewRequest(method, l.url+path, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(content)
}

func (l *laptop) get(path string) string { return l.call(http.MethodGet, path, "") }

// leftovers lists the plugin's temporary files, and the processes that have its TMPDIR.
func (l *laptop) leftovers() []string {
	files, _ := filepath.Glob(l.temp + "/*")
	processes, _ := filepath.Glob("/proc/[0-9]*/environ")
	return append(files, slices.DeleteFunc(processes, func(name string) bool {
		environ, _ := os.ReadFile(name)
		return !bytes.Contains(environ, []byte("TMPDIR="+l.temp))
	})...)
}

func (l *laptop) files() (names []string) {
	l.Expect(fs.WalkDir(os.DirFS(l.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})).To(Succeed())
	return names
}

package conformance

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/language/catalogue"
)

const golang = "go"

// eachInterpreter leaves out Go, which differs in how it loads, stops and restarts: see golang_test.go.
func eachInterpreter(t *testing.T, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range catalogue.Names() {
		if name != golang {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, name)
			})
		}
	}
}

// builds holds, for each distinct code, a function that builds it once.
var builds sync.Map

// built returns what the language's build makes of the code.
func (p *pod) built(code files) files {
	build, _ := builds.LoadOrStore(fmt.Sprint(code), sync.OnceValues(func() (files, error) { return p.build(code) }))
	plugins, err := build.(func() (files, error))()
	p.Expect(err).NotTo(HaveOccurred())
	return plugins
}

func (p *pod) build(code files) (files, error) {
	for name, content := range code {
		p.write("source/"+name, content)
	}
	for name, content := range p.language.Build.Sources {
		p.write("source/"+name, string(content))
	}
	command := exec.Command("sh", "-ec", p.language.Build.Script)
	command.Dir = p.path("source")
	command.Env = append(command.Environ(), "GOCACHE="+pluginCache(), "GOFLAGS=", "GOPROXY=off", "GOWORK=off")
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w:\n%s", err, output)
	}
	plugins := files{}
	entries, err := os.ReadDir(command.Dir)
	for _, entry := range entries {
		plugins[entry.Name()] = p.read("source/" + entry.Name())
	}
	return plugins, err
}

// pluginCache is also what the local cluster's Go builder starts from, so that only one of them fills it.
func pluginCache() string {
	user, _ := os.UserCacheDir()
	return filepath.Join(cmp.Or(os.Getenv("FUNCTIONAPP_CACHE_DIR"), filepath.Join(user, "functionapp")), "go-plugins")
}

// goRuntime returns a folder that holds the stand-in's program.
func (p *pod) goRuntime() string {
	dir, err := buildGoRuntime()
	p.Expect(err).NotTo(HaveOccurred())
	return dir
}

var buildGoRuntime = sync.OnceValues(func() (string, error) {
	if runtimes := os.Getenv("RUNTIMES_DIR"); runtimes != "" {
		return filepath.Join(runtimes, golang), nil
	}
	const dir = "../../../bin/go-runtime"
	command := exec.Command("go", "build", "-buildvcs=false", "-o", dir+"/server", "../../../test/runtimes/go")
	command.Env = append(command.Environ(), "GOFLAGS=")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w:\n%s", err, output)
	}
	return dir, nil
})

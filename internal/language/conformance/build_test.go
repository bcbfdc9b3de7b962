package conformance

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"functionapp.dev/operator/internal/app/source"

	. "github.com/onsi/gomega"
)

// buildDir holds the programs that the tests build. TestMain makes it.
var buildDir string

func goBuild(command *exec.Cmd, env ...string) error {
	command.Env = append(command.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w:\n%s", err, output)
	}
	return nil
}

var buildGuard = sync.OnceValues(func() (string, error) {
	program, cgo := filepath.Join(buildDir, "guard"), "CGO_ENABLED=0"
	if *raceGuard {
		cgo = "CGO_ENABLED=1"
	}
	return program, goBuild(exec.Command("go", "build", fmt.Sprint("-race=", *raceGuard), "-buildvcs=false", "-o", program, "../../../cmd/guard"), cgo)
})

// builds holds, for each distinct code, a function that builds it once.
var builds sync.Map

// built returns what the language's build makes of the code.
func (p *pod) built(code files) files {
	p.t.Helper()
	output, err := p.tryBuild(code)
	p.Expect(err).NotTo(HaveOccurred())
	return output
}

func (p *pod) tryBuild(code files) (files, error) {
	build, _ := builds.LoadOrStore(fmt.Sprint(code), sync.OnceValues(func() (files, error) { return p.build(code) }))
	return build.(func() (files, error))()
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
	if err := goBuild(command, "GOFLAGS=", "GOPROXY=off", "GOWORK=off"); err != nil {
		return nil, err
	}
	output := files{}
	err := fs.WalkDir(os.DirFS(command.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			output[name] = p.read("source/" + name)
		}
		return err
	})
	return output, err
}

// packaged adds the files that the operator derives from the code.
func (p *pod) packaged(code files) files {
	zipped := source.Files(asBytes(code)).Zip()
	reader, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	p.Expect(err).NotTo(HaveOccurred())
	derived, err := p.language.Derive(reader)
	p.Expect(err).NotTo(HaveOccurred())
	all := maps.Clone(code)
	for name, content := range derived {
		all[name] = string(content)
	}
	return all
}

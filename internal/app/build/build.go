// Package build decides whether a revision needs a build, prepares the files for
// Fission's builder, and interprets the build's log. It does no I/O.
package build

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/language"
)

const (
	// SecretsVariable names the folder that has a file for each variable from a Secret. They are
	// not container variables, because Fission's builder logs all of those.
	SecretsVariable = "FUNCTIONAPP_BUILD_SECRETS"

	runnerFile  = language.ReservedPrefix + "_build.sh"
	commandFile = language.ReservedPrefix + "_build_command.sh"
	scriptFile  = language.ReservedPrefix + "_build_script.sh"
)

//go:embed run.sh
var runner []byte

// Job is the build of one revision.
type Job struct {
	spec     v1alpha1.FunctionRevisionSpec
	settings v1alpha1.Build
	rules    language.Build
}

// For returns a revision's build, or nil if its code is served as it is.
func For(spec v1alpha1.FunctionRevisionSpec, lang language.Language) *Job {
	job := &Job{spec: spec, settings: ptr.Deref(spec.Build, v1alpha1.Build{}), rules: ptr.Deref(lang.Build, language.Build{})}
	if job.settings.Command == "" && !job.codeNeedsBuild() {
		return nil
	}
	return job
}

func (j *Job) codeNeedsBuild() bool {
	if j.spec.Archive != nil {
		return j.rules.Compiles || j.spec.Archive.NeedsBuild
	}
	return j.rules.NeededBy(source.FilesOf(j.spec))
}

// Cause says why the code is built.
func (j *Job) Cause() string {
	switch {
	case j.settings.Command != "":
		return "it has a build.command"
	case j.rules.Compiles:
		return "it has to be compiled"
	}
	return "it has a " + j.manifest()
}

// manifest names the file that lists the dependencies. Those of an archive are not at hand, so it gets the usual one.
func (j *Job) manifest() string {
	return cmp.Or(j.rules.ManifestOf(source.FilesOf(j.spec)), cmp.Or(j.rules.Manifests...))
}

// Key identifies the output. The operator's scripts are left out, so that an
// upgrade does not resolve the dependencies of every app again.
func (j *Job) Key(image, architecture string) string {
	return kube.Digest(20, j.spec.Language, source.CodeDigest(j.spec), j.settings.Command, j.settings.Env, j.rules.Sources, image, architecture)
}

// Files returns the scripts and sources that go to the builder along with the code.
func (j *Job) Files() map[string][]byte {
	files := map[string][]byte{runnerFile: runner}
	maps.Copy(files, j.rules.Sources)
	if j.settings.Command != "" {
		files[commandFile] = []byte(strings.ReplaceAll(j.settings.Command, "\r\n", "\n"))
	}
	if j.settings.Command == "" || j.rules.Compiles {
		files[scriptFile] = []byte(j.rules.Script)
	}
	return files
}

// Command returns the command that runs the build with a time limit. Fission splits it at spaces.
func (j *Job) Command(limit time.Duration) string {
	return strings.TrimSpace(fmt.Sprintf("sh %s %.0f %s", runnerFile, max(math.Ceil(limit.Seconds()), 1), strings.Join(j.rules.Manifests, " ")))
}

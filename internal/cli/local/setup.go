//go:build unix

package local

import (
	"context"
	"errors"
	"maps"
	"net"
	"os"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

// setup is a sandbox that is being made ready for an app.
type setup struct {
	*app
	box sandbox
	// env holds all variables of the guard and its workers.
	env map[string]string
}

func machineEnv(box sandbox) map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	env["TMPDIR"] = box.temp()
	return env
}

func (s *setup) environ() (environ []string) {
	for name, value := range s.env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// prepare does the work of the operator, the builder and Fission's fetcher.
func (s *setup) prepare(ctx context.Context, revision string) error {
	derived, err := s.language.Derive(s.code)
	if err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(s.box.code(), s.code), s.box.write(derived)); err != nil {
		return err
	}
	// The app's variables come later, since they are not the compiler's.
	if err := s.install(ctx); err != nil {
		return err
	}
	path := s.env["PATH"]
	if maps.Copy(s.env, s.values); s.env["PATH"] != path {
		s.env["PATH"] = path + ":" + s.env["PATH"] // The app's own is meant for an image.
	}
	if s.Spec.Server != nil {
		if s.env["PORT"], err = freePort(); err != nil {
			return err
		}
	}

	spec := s.revision()
	spec.Pod = nil // Its mounts are not here.
	template := fission.Template{
		App: &s.FunctionApp, Revision: &v1alpha1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{Name: revision}, Spec: spec}, Language: s.language,
		Timeout: spec.Timeout.Or(rollout.DefaultTimeout), LoadTimeout: spec.LoadTimeout.Or(rollout.DefaultLoadTimeout),
	}
	pod := v1alpha1.Instance{Name: revision}
	pod.Concurrency = ptr.Deref(ptr.Deref(s.Spec.Scaling, v1alpha1.Scaling{}).Concurrency, 0)
	return s.box.write(template.GuardFiles(pod, s.secret))
}

func freePort() (string, error) {
	listener, err := listen(0)
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// explain adds to a failed load what to do about it on this machine.
func (s *setup) explain(ctx context.Context, failure *v1alpha1.Failure) error {
	if failure.Reason == guard.LoadFailed && s.Spec.Server == nil {
		if err := s.checkTools(ctx, failure.Message); err != nil {
			return err
		}
	}
	if cure := s.installCure(failure.Message); cure != "" {
		failure.Message += "; to install what the app needs here, run: " + cure
	}
	return errors.New(source.Explain(failure))
}

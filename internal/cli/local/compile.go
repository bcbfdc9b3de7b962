//go:build unix

package local

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/app/source"
)

// compileGo runs the builder's own script on the copy, with this machine's Go.
func compileGo(ctx context.Context, s *setup) error {
	if err := s.box.write(s.language.Build.Sources); err != nil {
		return err
	}
	script := exec.CommandContext(ctx, "/bin/sh", "-ec", s.language.Build.Script)
	// The program is for this machine, and the builder sees no workspace.
	script.Dir, script.Env = s.box.code(), append(s.environ(), "GOWORK=off", "GOOS=", "GOARCH=", "GOTMPDIR="+s.box.temp())
	script.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	script.Cancel = func() error { return syscall.Kill(-script.Process.Pid, syscall.SIGKILL) }
	log, err := script.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	return errors.New(source.Explain(build.For(s.revision(), s.language).Explain(fmt.Sprintf("%s\n%s", log, build.FailureLine))))
}

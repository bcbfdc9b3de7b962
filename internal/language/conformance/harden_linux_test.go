package conformance

import (
	"os/exec"
	"syscall"
)

// The user keeps the right to read any file, since the interpreters may be in root's home.
const hardenScript = `
dir=$1 && shift
mount --bind "$dir" "$dir"
for mounted in / "$(findmnt --noheadings --output TARGET --target "$dir/..")"; do mount -o remount,bind,ro "$mounted"; done
cd "$PWD"
exec setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=+dac_read_search --ambient-caps=+dac_read_search "$@"`

// harden runs a command as process 1 and as nobody, in a mount namespace of its own in which it can write only to dir.
func harden(command *exec.Cmd, dir string) *exec.Cmd {
	wrapped := exec.Command("sh", append([]string{"-ec", hardenScript, "harden", dir}, command.Args...)...)
	wrapped.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS}
	return wrapped
}

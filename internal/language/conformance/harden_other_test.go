//go:build !linux

package conformance

import "os/exec"

func harden(*exec.Cmd, string) *exec.Cmd { panic("-hardened needs Linux") }

package gitserver

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// T is what this package needs of a test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	TempDir() string
	Cleanup(func())
}

// Clone is a developer's working copy, on the branch main.
type Clone struct {
	t   T
	Dir string
}

// NewClone returns an empty working copy that pushes to a remote.
func NewClone(t T, remote string) Clone {
	t.Helper()
	c := Clone{t, t.TempDir()}
	c.Git("init", "--initial-branch=main")
	c.Git("remote", "add", "origin", remote)
	return c
}

// Git runs git, and returns what it printed.
func (c Clone) Git(args ...string) string {
	c.t.Helper()
	return c.Pipe(nil, args...)
}

// Pipe is Git with standard input.
func (c Clone) Pipe(input io.Reader, args ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.ext.allow=user"}, args...)...)
	command.Dir, command.Stdin, command.Env = c.Dir, input, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Files maps paths to their content.
type Files map[string]string

// Commit writes files and pushes them, even ignored ones. It returns the commit.
func (c Clone) Commit(files Files) string {
	c.t.Helper()
	for name, content := range files {
		name = filepath.Join(c.Dir, name)
		_ = os.MkdirAll(filepath.Dir(name), 0o755) // The write fails if this does.
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			c.t.Fatalf("%v", err)
		}
	}
	c.Git("add", "--force", "--ignore-removal", ".")
	c.Git("commit", "--allow-empty", "--message=Change")
	return c.Push()
}

// Push force-pushes the branch and the tags, and returns the commit.
func (c Clone) Push() string {
	c.t.Helper()
	c.Git("push", "--force", "--tags", "origin", "HEAD")
	return c.Git("rev-parse", "HEAD")
}

// Local is a Server on loopback.
type Local struct {
	*Server
	// HTTPS and SSH are its hosts and ports.
	HTTPS, SSH string
}

// Start serves on loopback until the test ends.
func Start(t T) Local {
	server := &Server{Keys: NewKeys(), Root: t.TempDir()}
	serve := func(protocol func(net.Listener) error) string {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		t.Cleanup(func() { _ = listener.Close() })
		go func() { _ = protocol(listener) }()
		return listener.Addr().String()
	}
	return Local{server, serve(server.ServeHTTPS), serve(server.ServeSSH)}
}

// NewRepository creates a repository, such as shop.git, and returns a working copy of it.
func (l Local) NewRepository(t T, name string) Clone {
	t.Helper()
	clone := NewClone(t, filepath.Join(l.Root, name))
	clone.Git("init", "--bare", "--initial-branch=main", filepath.Join(l.Root, name))
	return clone
}

package worker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"functionapp.dev/operator/internal/guard"
)

const (
	// defaultPort is also what most servers take that ignore $PORT.
	defaultPort = "8080"
	readyPoll   = 25 * time.Millisecond
)

var portReference = regexp.MustCompile(`\$(PORT\b|\{PORT\}|\(PORT\))`)

// serverCommand returns how to start an app's own server.
func (a App) serverCommand() (command, error) {
	variables := map[string]string{}
	for _, variable := range append(os.Environ(), a.Variables...) {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	variables["PORT"] = cmp.Or(variables["PORT"], defaultPort)
	for name, folder := range a.Server.SearchPaths {
		if _, err := os.Stat(filepath.Join(a.CodeDir, folder)); err == nil {
			variables[name] = strings.TrimSuffix(filepath.Join(a.CodeDir, folder)+":"+variables[name], ":")
		}
	}
	c := command{network: "tcp", address: net.JoinHostPort("127.0.0.1", variables["PORT"])}
	for name, value := range variables {
		c.env = append(c.env, name+"="+value)
	}
	if a.Server.HasCode {
		c.dir = a.CodeDir
	}
	// No shell reads the command, so this is the only way to give it the port as an argument.
	for _, arg := range a.Server.Command {
		c.args = append(c.args, portReference.ReplaceAllLiteralString(arg, variables["PORT"]))
	}
	var err error
	c.args[0], err = findProgram(c.args[0], c.dir, variables["PATH"])
	return c, err
}

// findProgram looks where a shell in dir would. The guard's own PATH and folder are not the server's.
func findProgram(name, dir, path string) (string, error) {
	folders, cure := filepath.SplitList(path), "add it to the image or to the dependencies, or write ./"+name+" for a file of the app's"
	if strings.Contains(name, "/") {
		folders, cure = []string{""}, "correct server.command"
	} else if strings.Contains(name, " ") {
		cure = "write server.command as a list, with one word in each item"
	}
	for _, folder := range folders {
		program := filepath.Join(folder, name)
		if !filepath.IsAbs(program) {
			program, _ = filepath.Abs(filepath.Join(dir, program)) // Without a working directory, nothing is found.
		}
		if info, err := os.Stat(program); err == nil && !info.IsDir() {
			return program, checkProgram(program, info.Mode())
		}
	}
	return "", fmt.Errorf("there is no program %s; %s", name, cure)
}

// checkProgram names the faults of which the kernel says only "no such file" or "format error".
func checkProgram(program string, mode os.FileMode) error {
	file, err := os.Open(program)
	if err != nil {
		return nil // A program need not be readable.
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	switch line, _, _ := bytes.Cut(head, []byte("\n")); {
	case bytes.HasPrefix(line, []byte("\ufeff#!")), bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r")):
		return fmt.Errorf("%s has a byte order mark or CRLF line endings, which hide its #! line; save it with LF alone", filepath.Base(program))
	case mode&0o111 == 0:
		return fmt.Errorf("%s is not executable; start it with a #! line, or put its interpreter first in server.command", filepath.Base(program))
	}
	return nil
}

// loadServer starts an app's own server, and waits until it is ready.
func (p *Pool) loadServer() (*process, *guard.LoadError) {
	fail := func(reason, format string, args ...any) (*process, *guard.LoadError) {
		return nil, p.logFailure(report{LoadError: guard.LoadError{Reason: reason, Message: fmt.Sprintf(format, args...)}})
	}
	w, err := p.start()
	if _, isPathError := errors.AsType[*os.PathError](err); isPathError {
		return fail(guard.LoadFailed, "the server cannot start: %v; the image may lack its interpreter or C library, or have another architecture", err)
	} else if err != nil {
		return fail(guard.LoadFailed, "the server cannot start: %v", err)
	}
	w.traits = traits{WholeApp: true, Plain: true}
	for deadline := time.Now().Add(p.app.LoadTimeout()); ; {
		err := p.awaitReady(w, deadline)
		select {
		case <-w.alive.Done():
			output := w.awaitOutput()
			return fail(guard.LoadFailed, "before it was ready, the server %s%s%s", w.exit.Cause(), exitCure(w.exit, output), quoteOutput(output))
		default:
		}
		if err == nil {
			return w, nil
		} else if time.Now().After(deadline) {
			w.kill()
			return fail(guard.LoadTimeout, "after %s, %v, or raise loadTimeout%s", p.app.LoadTimeout(), err, quoteOutput(w.awaitOutput()))
		}
	}
}

// exitCure continues the message about a server that has ended, for the mistakes that its own output does not explain.
func exitCure(exit guard.Restart, output string) string {
	switch {
	case strings.Contains(strings.ToLower(output), "already in use"):
		return "; make it listen on $PORT, since the pod itself uses the ports 8000 and 8888"
	case exit.Reason == guard.Exit && exit.ExitCode == 0 && exit.Signal == 0:
		return "; make it stay in the foreground"
	}
	return ""
}

// awaitReady pauses, and then says why a server is not ready. It also finds out on which loopback address the server listens.
func (p *Pool) awaitReady(w *process, deadline time.Time) error {
	time.Sleep(readyPoll)
	_, port, _ := net.SplitHostPort(w.address)
	for _, host := range []string{"127.0.0.1", "::1"} {
		connection, err := net.DialTimeout("tcp", net.JoinHostPort(host, port), time.Second)
		if err != nil {
			continue
		}
		w.address = connection.RemoteAddr().String()
		_ = connection.Close()
		path := p.app.Server.ReadyPath
		if path == "" {
			return nil
		}
		status, err := ask(w, http.MethodGet, path, max(time.Until(deadline), time.Second))
		if err != nil {
			return fmt.Errorf("the server gives no HTTP answer at %s; correct server.readyPath", path)
		} else if status >= http.StatusBadRequest {
			time.Sleep(10 * readyPoll) // Each try is a line in its log.
			return fmt.Errorf("the server answers %d at %s; correct server.readyPath", status, path)
		}
		return nil
	}
	return fmt.Errorf("the server does not listen on port %s; make it listen on $PORT, or set PORT in env to the port that it uses", port)
}

// checkServer follows a timeout. A server cannot be made to stop one call, so it is replaced only if it answers no other.
func (p *Pool) checkServer(w *process) {
	method, path, replies := http.MethodGet, p.app.Server.ReadyPath, w.replies.Load()
	if path == "" {
		method, path = http.MethodOptions, "*" // This reaches none of the app's routes.
	}
	if _, err := ask(w, method, path, p.app.Timeout()+stopTimeout); errors.Is(err, os.ErrDeadlineExceeded) && w.replies.Load() == replies {
		w.blamed.Store(true) // The call has counted as a Timeout.
		w.distrust()
	}
}

// ask returns the status with which a server answers a request of the guard's own.
func ask(w *process, method, path string, timeout time.Duration) (int, error) {
	c, err := w.connect(timeout)
	if err != nil {
		return 0, err
	}
	defer c.close()
	_ = c.SetDeadline(time.Now().Add(timeout))
	_, _ = fmt.Fprintf(c, "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n", method, path) // The read meets the same error.
	response, err := c.readHead(method)                                                                   //nolint:bodyclose // The connection is closed.
	if err != nil {
		return 0, err
	}
	return response.StatusCode, nil
}

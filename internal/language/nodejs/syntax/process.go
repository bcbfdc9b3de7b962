package syntax

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"time"
)

// esbuild recurses without limit and cannot be interrupted, and a Go program
// does not survive a stack overflow. One app's code must not be able to end the
// operator, so the program starts a copy of itself to do the parsing.
const (
	childName = "functionapp-parse-javascript"

	childDeadline = 10 * time.Second
	childStack    = 16 << 20
	childHeap     = 64 << 20
)

// children bounds how many run at once, since they share the operator's memory limit.
var children = make(chan struct{}, 2)

// init, unlike a call from main, also serves the test programs that import this package.
func init() {
	if len(os.Args) != 1 || os.Args[0] != childName {
		return
	}
	if serve() != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func serve() error {
	debug.SetMaxStack(childStack)
	debug.SetMemoryLimit(childHeap)
	debug.SetGCPercent(-1) // Most runs end before they reach the limit.
	var files map[string][]byte
	if err := gob.NewDecoder(os.Stdin).Decode(&files); err != nil {
		return err
	}
	scripts := make(map[string]Script, len(files))
	for name, content := range files {
		scripts[name] = parse(name, content)
	}
	return gob.NewEncoder(os.Stdout).Encode(scripts)
}

// Parse reads each file. An error says nothing about whether they are valid.
func Parse(files map[string][]byte) (map[string]Script, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the parser: %w", err)
	}
	var request bytes.Buffer
	if err := gob.NewEncoder(&request).Encode(files); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), childDeadline)
	defer cancel()
	select {
	case children <- struct{}{}:
		defer func() { <-children }()
	case <-ctx.Done():
		return nil, errors.New("the parser is busy")
	}
	child := exec.CommandContext(ctx, self)
	child.Args, child.Env, child.Stdin = []string{childName}, []string{}, &request
	reply, err := child.Output()
	if err != nil {
		return nil, explain(ctx, err)
	}
	var scripts map[string]Script
	err = gob.NewDecoder(bytes.NewReader(reply)).Decode(&scripts)
	return scripts, err
}

func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("parsing took longer than %s", childDeadline)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && bytes.Contains(exit.Stderr, []byte("stack overflow")) {
		return errors.New("the code is nested too deeply to parse")
	}
	return fmt.Errorf("run the parser: %w", err)
}

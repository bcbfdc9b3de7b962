package syntax

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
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
	// childIdleTimeout is how long an idle child is kept. Starting one costs as much as a large parse.
	childIdleTimeout = time.Minute
)

var (
	// childSlots bounds how many children work at once, since they share the operator's memory limit.
	childSlots = make(chan struct{}, 2)
	idle       = make(chan *child, cap(childSlots))
)

// init turns the process into a parser if it was started as a child. Unlike a call from main, this also works in test binaries.
func init() {
	if len(os.Args) != 1 || os.Args[0] != childName {
		return
	}
	if !errors.Is(serve(), io.EOF) {
		os.Exit(1)
	}
	os.Exit(0)
}

// serve answers until the parent closes the pipe, or ends.
func serve() error {
	debug.SetMaxStack(childStack)
	debug.SetMemoryLimit(childHeap)
	debug.SetGCPercent(-1) // Most requests end before they reach the limit.
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var asked request
		if err := requests.Decode(&asked); err != nil {
			return err
		}
		scripts := make(map[string]Script, len(asked.Files))
		for name, content := range asked.Files {
			if asked.Compile {
				scripts[name] = compile(name, content, asked.Options)
			} else {
				scripts[name] = parse(name, content, asked.TSConfig)
			}
		}
		if err := replies.Encode(scripts); err != nil {
			return err
		}
		runtime.GC() // Now, while nobody waits.
	}
}

type request struct {
	Files   map[string][]byte
	Compile bool
	Options
}

// Parse reads each file. An error says nothing about whether they are valid.
func Parse(files map[string][]byte, tsconfig string) (map[string]Script, error) {
	return ask(request{Files: files, Options: Options{TSConfig: tsconfig}})
}

// Compile turns each TypeScript file into JavaScript. A Script then has only its Error or its Output.
func Compile(files map[string][]byte, options Options) (map[string]Script, error) {
	return ask(request{Files: files, Compile: true, Options: options})
}

func ask(asked request) (map[string]Script, error) {
	ctx, cancel := context.WithTimeout(context.Background(), childDeadline)
	defer cancel()
	select {
	case childSlots <- struct{}{}:
		defer func() { <-childSlots }()
	case <-ctx.Done():
		return nil, errors.New("the parser is busy")
	}
	parser, err := takeChild()
	if err != nil {
		return nil, fmt.Errorf("start the parser: %w", err)
	}

	spare := context.AfterFunc(ctx, parser.kill)
	var scripts map[string]Script
	if err = parser.requests.Encode(asked); err == nil {
		err = parser.replies.Decode(&scripts)
	}
	if inTime := spare(); inTime && err == nil {
		parser.rest()
		return scripts, nil
	}
	parser.end()
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("parsing took longer than %s", childDeadline)
	case bytes.Contains(parser.complaints.Bytes(), []byte("stack overflow")):
		return nil, errors.New("the code is nested too deeply to parse")
	}
	return nil, fmt.Errorf("run the parser: %w", err)
}

type child struct {
	command    *exec.Cmd
	requests   *gob.Encoder
	replies    *gob.Decoder
	complaints bytes.Buffer
	expiry     *time.Timer
}

func takeChild() (*child, error) {
	for len(idle) > 0 {
		select {
		case rested := <-idle:
			if rested.expiry.Stop() {
				return rested, nil
			}
		default: // The other turn took it.
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &child{command: exec.Command(self)}
	c.command.Args, c.command.Env, c.command.Stderr = []string{childName}, []string{}, &c.complaints
	stdin, err := c.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := c.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.requests, c.replies = gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return c, c.command.Start()
}

func (c *child) rest() {
	c.expiry = time.AfterFunc(childIdleTimeout, c.end)
	select {
	case idle <- c:
	default: // It will expire.
	}
}

func (c *child) kill() { _ = c.command.Process.Kill() }

func (c *child) end() {
	c.kill()
	_ = c.command.Wait() // It was killed, or has failed.
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// stdinName stands for standard input where a flag takes a file.
const stdinName = "-"

var errInterrupted = errors.New("interrupted while waiting for the end of the input")

// readInput reads a file, or standard input. cure is the advice for input that is too large.
func readInput(ctx context.Context, name string, stdin io.Reader, maxMiB int, cure string) ([]byte, error) {
	in := stdin
	if name != stdinName {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}

	// A read from a terminal or a pipe cannot be cancelled, so it is left behind.
	var content []byte
	read := make(chan error, 1)
	go func() {
		var err error
		content, err = io.ReadAll(io.LimitReader(in, int64(maxMiB)<<20+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return nil, errInterrupted
	case err := <-read:
		if len(content) > maxMiB<<20 {
			return nil, fmt.Errorf("%s is larger than %d MiB; %s", inputName(name), maxMiB, cure)
		}
		return content, err
	}
}

func inputName(name string) string {
	if name == stdinName {
		return "stdin"
	}
	return name
}

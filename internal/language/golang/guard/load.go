package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"plugin"
	"runtime/debug"
	"strings"
	"time"
)

const longestMessage = 1000

// Once settled is closed, one of the others is set.
var (
	settled  = make(chan struct{})
	function http.Handler
	failure  *loadError
)

type loadError struct {
	Reason  string `json:"reason"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// failedAt takes the place from a stack trace, which may be empty.
func failedAt(stack, reason, format string, args ...any) *loadError {
	message := redact(fmt.Sprintf(format, args...))
	logf("cannot load the code: %s\n%s", message, readable(stack))
	file, line := placeIn(stack)
	return &loadError{Reason: reason, File: file, Line: line, Message: message[:min(len(message), longestMessage)]}
}

type outcome struct {
	function http.Handler
	failure  *loadError
}

func load() {
	result := loadInTime()
	if function, failure = result.function, result.failure; failure != nil {
		noteTermination("load failed")
	}
	close(settled)
}

func loadInTime() outcome {
	err := furnish()
	readSecrets()
	if err != nil {
		return outcome{failure: failedAt("", "LoadFailed", "the app's variables and files cannot be set up: %v", err)}
	}
	// The marker tells the next process that a load was fatal.
	marker := filepath.Join(volume, "_functionapp_loading")
	defer os.Remove(marker)
	if _, err := os.Stat(marker); err == nil {
		return outcome{failure: failedAt("", "LoadFailed",
			"the runtime ended while it loaded the code; look for an exit in an init function, or raise resources.limits.memory")}
	}
	_ = os.WriteFile(marker, nil, 0o600)

	done, limit := make(chan outcome, 1), settings.LoadTimeoutMillis.duration()
	go openUsersPlugin(done)
	select {
	case result := <-done:
		return result
	case <-time.After(limit):
		return outcome{failure: failedAt(stacksThrough("openUsersPlugin"), "LoadTimeout",
			"loading took longer than %s; move slow work from init functions and package variables into the handler", limit)}
	}
}

func openUsersPlugin(done chan<- outcome) {
	trap := &fatalTrap{log.Writer()}
	log.SetOutput(trap)
	var result outcome
	defer func() {
		if cause := recover(); cause != nil {
			result.failure = failedAt(string(debug.Stack()), "LoadFailed",
				"%v; this happened while the package was initialized, before any call", cause)
		}
		if log.Writer() == trap {
			log.SetOutput(trap.Writer)
		}
		done <- result
	}()

	path, err := unpacked("function.so")
	if err != nil {
		result.failure = failedAt("", "LoadFailed", "the compiled code cannot be unpacked: %v", err)
		return
	}
	code, err := plugin.Open(path)
	if err != nil {
		result.failure = failedAt("", "LoadFailed",
			"%v; build with the runtime's version of Go, and without flags such as -trimpath or -race", err)
		return
	}
	result.function, result.failure = findHandler(code, strings.TrimSpace(settings.Entrypoint))
}

// fatalTrap turns log.Fatal in an init function into a panic, which keeps its words and its place.
type fatalTrap struct{ io.Writer }

func (t *fatalTrap) Write(line []byte) (int, error) {
	if stack := string(debug.Stack()); strings.Contains(stack, "\nlog.Fatal") && strings.Contains(stack, ".openUsersPlugin(") {
		panic("log.Fatal: " + strings.TrimSpace(string(line)))
	}
	return t.Writer.Write(line)
}

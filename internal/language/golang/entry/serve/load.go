//go:build go1.22

package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
)

var (
	reports    = os.NewFile(3, "reports")
	interrupts = make(chan os.Signal, 1)
	trap       = &fatalTrap{log.Writer()}
)

type fields = map[string]any

func report(event string, details fields) {
	details["event"] = event
	_ = json.NewEncoder(reports).Encode(details) // Only the guard could be told, and it is gone.
}

// init runs before that of the user's package main, and sees to it that a load which fails leaves a traceback.
func init() {
	syscall.CloseOnExec(int(reports.Fd()))
	log.SetOutput(trap)
	signal.Notify(interrupts, syscall.SIGXCPU)
	go func() {
		if _, interrupted := <-interrupts; interrupted {
			debug.SetTraceback("all")
			panic("loading took too long")
		}
	}()
	report("started", fields{})
}

// endLoad undoes init.
func endLoad() {
	signal.Stop(interrupts)
	close(interrupts)
	if log.Writer() == trap {
		log.SetOutput(trap.Writer)
	}
}

// fatalTrap turns log.Fatal in an init function into a panic, which keeps its words and its place.
type fatalTrap struct{ io.Writer }

func (t *fatalTrap) Write(line []byte) (int, error) {
	if strings.Contains(string(debug.Stack()), "\nlog.Fatal") {
		panic("log.Fatal: " + strings.TrimSpace(string(line)))
	}
	return t.Writer.Write(line)
}

// findHandler returns the named handler or, without a name, Handler or else the only one.
func findHandler(symbols map[string]any, entrypoint string) (http.Handler, error) {
	wanted := cmp.Or(strings.TrimPrefix(entrypoint, "main."), "Handler")
	if handler := asHandler(symbols[wanted]); handler != nil {
		return handler, nil
	}
	var names []string
	for name, symbol := range symbols {
		if asHandler(symbol) != nil {
			names = append(names, name)
		}
	}
	if entrypoint == "" && len(names) == 1 {
		return asHandler(symbols[names[0]]), nil
	}
	cure := "write func " + wanted + "(w http.ResponseWriter, r *http.Request)"
	if slices.Sort(names); len(names) > 0 {
		cure = "set entrypoint to one of: " + strings.Join(names, ", ")
	}
	return nil, fmt.Errorf("package main exports no HTTP handler named %s; %s", wanted, cure)
}

func asHandler(symbol any) http.Handler {
	// A variable comes as a pointer to it.
	if pointer := reflect.ValueOf(symbol); pointer.Kind() == reflect.Pointer {
		variable := pointer.Elem()
		if kind := variable.Kind(); kind == reflect.Func || kind == reflect.Interface || kind == reflect.Pointer {
			if variable.IsNil() {
				return nil
			}
			symbol = variable.Interface()
		}
	}
	switch handler := symbol.(type) {
	case http.Handler:
		return handler
	case func(http.ResponseWriter, *http.Request):
		return http.HandlerFunc(handler)
	case func(context.Context, http.ResponseWriter, *http.Request):
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler(r.Context(), w, r) })
	}
	return nil
}

// Command server stands in for Fission's Go runtime image, quirks included.
//
// Like the stock server it opens the first file of a package as a plugin, has no
// default entrypoint, refuses a second specialization, is empty again after a
// restart, keeps /healthz for itself, and dies at once on SIGTERM.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"plugin"
	"sync/atomic"
)

var function atomic.Pointer[http.HandlerFunc]

func main() {
	http.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("/specialize", func(w http.ResponseWriter, _ *http.Request) { specialize(w, "/userfunc/user", "Handler") })
	http.HandleFunc("/v2/specialize", func(w http.ResponseWriter, r *http.Request) {
		var order struct{ FilePath, FunctionName string }
		if json.NewDecoder(r.Body).Decode(&order) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		specialize(w, order.FilePath, order.FunctionName)
	})
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if loaded := function.Load(); loaded != nil {
			loaded.ServeHTTP(w, r)
		} else {
			http.Error(w, "no function is loaded", http.StatusInternalServerError)
		}
	})
	log.Fatal(http.ListenAndServe(net.JoinHostPort(os.Getenv("RUNTIME_HOST"), cmp.Or(os.Getenv("RUNTIME_PORT"), "8888")), nil))
}

func specialize(w http.ResponseWriter, path, entrypoint string) {
	if function.Load() != nil {
		http.Error(w, "a function is loaded already", http.StatusBadRequest)
		return
	}
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	handler, err := load(path, entrypoint)
	if err != nil {
		log.Println(err)
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	function.Store(&handler)
}

func load(path, entrypoint string) (http.HandlerFunc, error) {
	if entries, _ := os.ReadDir(path); len(entries) > 0 {
		path = filepath.Join(path, entries[0].Name())
	}
	code, err := plugin.Open(path)
	if err != nil {
		return nil, fmt.Errorf("error loading plugin: %w", err)
	}
	symbol, err := code.Lookup(entrypoint)
	if err != nil {
		return nil, fmt.Errorf("entry point not found: %w", err)
	}
	switch found := symbol.(type) {
	case func(http.ResponseWriter, *http.Request):
		return found, nil
	case func(context.Context, http.ResponseWriter, *http.Request):
		return func(w http.ResponseWriter, r *http.Request) { found(r.Context(), w, r) }, nil
	case *http.HandlerFunc:
		return *found, nil
	case *http.Handler:
		return (*found).ServeHTTP, nil
	}
	panic(fmt.Sprintf("%s is a %T, which is no handler", entrypoint, symbol))
}

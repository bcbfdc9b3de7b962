// Command guard is the FunctionApp guard for Go: the plugin that Fission loads
// in place of the user's. It imports only the standard library.
//
// Loading it never fails. The user's code is a second plugin, which the guard
// opens itself, so that a panic or a hang in an init function can be reported.
package main

import (
	"crypto/subtle"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

var inFlight atomic.Int64

// A plugin's main is never called.
func main() {}

func init() {
	readSettings()
	// These patterns are more specific than the stock server's, so they win.
	http.HandleFunc("POST /specialize", specializeAgain)
	http.HandleFunc("POST /v2/specialize", specializeAgain)
	// Tells start.sh, after a restart, that Fission will not load the guard again.
	if err := os.WriteFile(filepath.Join(volume, "_functionapp_started"), nil, 0o600); err != nil {
		log.Println("functionapp: will not recover from a restart:", err)
	}
	answerKubelet()
	drainOnSIGTERM()
	go load()
}

// Handler is what the stock server calls.
func Handler(w http.ResponseWriter, r *http.Request) {
	if isProbe(r) {
		report(w)
		return
	}
	inFlight.Add(1)
	defer inFlight.Add(-1)
	<-settled
	switch {
	case failure != nil:
		refuse(w, "notLoaded")
	case r.ContentLength > settings.MaxRequestBytes:
		refuseBody(w, r)
	default:
		call(w, r)
	}
}

// specializeAgain says yes to a restarted fetcher and no to a second Function, and changes nothing.
func specializeAgain(w http.ResponseWriter, r *http.Request) {
	if isRouted(r) {
		http.NotFound(w, r)
	} else if settings.Pooled {
		w.WriteHeader(http.StatusConflict)
	}
}

func isProbe(r *http.Request) bool {
	token := r.Header.Get("X-Functionapp-Probe")
	return token != "" && r.Method == http.MethodGet && !isRouted(r) &&
		subtle.ConstantTimeCompare([]byte(token), []byte(settings.ProbeToken)) == 1
}

func isRouted(r *http.Request) bool {
	for name := range r.Header {
		if name == "Forwarded" || strings.HasPrefix(name, "X-Fission-") || strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	return false
}

func report(w http.ResponseWriter) {
	status, answer := http.StatusServiceUnavailable, map[string]any{
		"state": "loading", "revision": settings.Revision, "inFlight": inFlight.Load(),
	}
	select {
	case <-settled:
		if failure == nil {
			status, answer["state"] = http.StatusOK, "loaded"
		} else {
			answer["state"], answer["error"] = "failed", failure
		}
	default:
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer)
}

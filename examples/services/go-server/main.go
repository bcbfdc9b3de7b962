// Command go-server is an HTTP server that knows nothing of the operator.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
)

func main() {
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Hello from Go") })
	http.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") })
	http.Handle("GET /status", http.RedirectHandler("/healthz", http.StatusFound))
	http.HandleFunc("POST /greet", func(w http.ResponseWriter, r *http.Request) {
		var visitor struct{ Name string }
		if err := json.NewDecoder(r.Body).Decode(&visitor); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"greeting": "Hello, " + visitor.Name}) // The caller may have left.
	})
	log.Fatal(http.ListenAndServe(":"+os.Getenv("PORT"), nil)) //nolint:gosec // The guard has the timeouts.
}

// Does what the query's "do" names. Files in the pod's volume tell the test how far it got.
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	calls  atomic.Int64
	atInit = os.Getenv("GREETING")

	Mux    = http.NewServeMux()
	Typed  = http.HandlerFunc(right)
	Boxed  = http.Handler(Typed)
	Unset  http.Handler
	Number = 1
)

func init() {
	Mux.HandleFunc("/", right)
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		note("cleaned-up")
		os.Exit(0)
	}()
	switch os.Getenv("AT_INIT") {
	case "panic":
		panic("bad " + os.Getenv("TOKEN"))
	case "log.Fatal":
		log.Fatal("no database")
	case "sleep":
		time.Sleep(time.Hour)
	case "exit":
		os.Exit(1)
	}
}

func right(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "right") }

func WithContext(_ context.Context, w http.ResponseWriter, r *http.Request) { right(w, r) }

func path(name string) string { return filepath.Join(os.Getenv("VOLUME"), name) }

func note(name string) { os.WriteFile(path(name), []byte(time.Now().String()), 0o600) }

func Handler(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Query().Get("do") {
	case "":
		fmt.Fprint(w, calls.Add(1))
	case "method":
		io.WriteString(w, r.Method)
	case "digest":
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%x", sha256.Sum256(body))
	case "echo":
		io.Copy(w, r.Body)
	case "form":
		fmt.Fprint(w, len(r.FormValue("field")))
	case "long":
		io.WriteString(w, strings.Repeat("x", 8000))
	case "header":
		w.Header().Set("X-Long", strings.Repeat("x", 5000))
		io.WriteString(w, "ok")
	case "custom":
		w.Header().Set("X-Custom", "yes")
		w.Header()["X-FunctionApp-Revision"] = []string{"forged"}
		w.WriteHeader(http.StatusCreated)
		io.WriteString(w, "made")
	case "missing":
		http.Error(w, "Not Found", http.StatusNotFound)
	case "data":
		io.WriteString(w, `{"answer":42}`)
	case "stream":
		for _, piece := range "abc" {
			fmt.Fprintf(w, "%c", piece)
			w.(http.Flusher).Flush()
		}
	case "fail":
		io.WriteString(w, "half of a reply")
		panic("refused " + os.Getenv("TOKEN"))
	case "fail_at_length":
		panic(strings.Repeat("😀\x01"+os.Getenv("TOKEN")+"\nfunctionapp: forged", 30_000))
	case "fail_in_goroutine":
		go func() { panic("unrecovered") }()
		time.Sleep(time.Hour)
	case "request_header":
		io.WriteString(w, cmp.Or(r.Header.Get(r.FormValue("name")), "none"))
	case "nothing":
		runtime.Goexit()
	case "fail_in_stream":
		w.(http.Flusher).Flush()
		panic("too late")
	case "empty":
		w.WriteHeader(http.StatusNoContent)
	case "origin":
		peer, _, _ := net.SplitHostPort(r.RemoteAddr)
		scheme := map[bool]string{false: "http", true: "https"}[r.TLS != nil]
		fmt.Fprintf(w, "%s://%s%s %s from %s", scheme, r.Host, r.Header.Get("X-Forwarded-Prefix"), r.URL.Path, peer)
	case "upgrade":
		w.Header().Set("Connection", "Upgrade")
		w.Header().Set("Upgrade", "websocket")
		w.WriteHeader(http.StatusSwitchingProtocols)
		connection, buffered, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		io.Copy(connection, buffered)
	case "exit":
		os.Exit(3)
	case "stream_and_wait", "answer_and_wait":
		if r.URL.Query().Get("do") == "answer_and_wait" {
			w.Header().Set("Content-Length", "2")
			io.WriteString(w, "ok")
		} else {
			io.WriteString(w, "first")
		}
		w.(http.Flusher).Flush()
		fallthrough
	case "wait":
		waiting, _ := os.OpenFile(path("waiting"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		waiting.WriteString("x")
		waiting.Close()
		for _, err := os.Stat(path("go")); err != nil; _, err = os.Stat(path("go")) {
			time.Sleep(10 * time.Millisecond)
		}
		io.WriteString(w, "done")
	case "greeting":
		io.WriteString(w, atInit)
	case "work":
		time.Sleep(250 * time.Millisecond)
		io.WriteString(w, "done")
	case "poll":
		for r.Context().Err() == nil {
			note("progress")
			time.Sleep(10 * time.Millisecond)
		}
		http.Error(w, "late", http.StatusBadGateway)
	case "endless_stream", "drip":
		for _, err := w.Write(nil); err == nil; _, err = w.Write([]byte("x")) {
			w.(http.Flusher).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	case "ignore_context":
		note("progress")
		time.Sleep(time.Hour)
	}
}

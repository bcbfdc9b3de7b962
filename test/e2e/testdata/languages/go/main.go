package main

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"function/lib"
)

var resume = make(chan bool)

func Handler(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Query().Get("do") {
	case "create":
		w.Header().Set("X-Echo", r.Header.Get("X-Custom"))
		w.WriteHeader(http.StatusCreated)
		io.WriteString(w, "made")
	case "echo":
		io.Copy(w, r.Body)
	case "long":
		io.WriteString(w, strings.Repeat("x", 8000))
	case "stream":
		io.WriteString(w, "first\n")
		http.NewResponseController(w).Flush()
		<-resume
		io.WriteString(w, "second\n")
	case "resume":
		resume <- true
	case "upgrade":
		connection, buffered, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		io.WriteString(connection, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		io.Copy(connection, buffered.Reader)
	case "fail":
		panic("out of cheese")
	case "overrun":
		for r.Context().Err() == nil {
		}
	case "ignore-context":
		for {
		}
	default:
		io.WriteString(w, lib.Greeting(cmp.Or(r.URL.Query().Get("name"), "world")))
	}
}

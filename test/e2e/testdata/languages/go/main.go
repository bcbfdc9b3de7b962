package main

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"function/lib"
)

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

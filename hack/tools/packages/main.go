// Command packages is the package registry of the local cluster, which has no
// way out. It offers one library, greeting, to pip, npm, go, Bundler and Composer.
//
// Usage: packages LISTEN_ADDRESS PUBLIC_URL
package main

import (
	"bytes"
	"log"
	"net/http"
	"os"
	"time"
)

// files maps paths to their content.
type files map[string]string

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: packages LISTEN_ADDRESS PUBLIC_URL")
	}
	url := os.Args[2]
	for prefix, registry := range map[string]files{
		"/pypi/":     pypi(),
		"/npm/":      npm(url + "/npm/"),
		"/go/":       goProxy(),
		"/rubygems/": rubyGems(),
		"/composer/": composer(url + "/composer/"),
	} {
		http.Handle(prefix, http.StripPrefix(prefix, registry))
	}
	log.Fatal(http.ListenAndServe(os.Args[1], nil))
}

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, found := f[r.URL.Path]
	log.Println(r.Method, r.RequestURI, "found:", found)
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("ETag", `"`+md5Of(content)+`"`) // Older Bundlers take it for a checksum.
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader([]byte(content)))
}

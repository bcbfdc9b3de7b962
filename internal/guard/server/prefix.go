package server

import (
	"net/http"
	"regexp"
	"strings"
)

// cookiePath leaves out the path /, which covers the prefix too, and which a __Host- cookie must keep.
var cookiePath = regexp.MustCompile(`(?i)(;\s*path=)(/[^;\s]+)`)

// moveUnderPrefix corrects the paths in the reply of an app that does not know that the router has stripped a prefix.
func moveUnderPrefix(header http.Header, r *http.Request) {
	for i, location := range header["Location"] {
		header["Location"][i] = underPrefix(location, r)
	}
	for i, cookie := range header["Set-Cookie"] {
		if at := cookiePath.FindStringSubmatchIndex(cookie); at != nil {
			// A semicolon in the caller's URL must not start an attribute.
			header["Set-Cookie"][i] = cookie[:at[4]] + strings.ReplaceAll(underPrefix(cookie[at[4]:at[5]], r), ";", "%3B") + cookie[at[5]:]
		}
	}
}

// underPrefix puts the prefix before a path such as /login, unless the app has done so.
func underPrefix(location string, r *http.Request) string {
	prefix, _ := splitPrefix(r)
	path, _, _ := strings.Cut(location, "?")
	outer := strings.TrimSuffix(r.Header.Get("X-Forwarded-Prefix"), "/")
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") ||
		strings.HasPrefix(path+"/", prefix+"/") || strings.HasPrefix(path+"/", outer+prefix+"/") {
		return location
	}
	return prefix + location
}

package server

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"functionapp.dev/operator/internal/guard"
)

// callHeader tells a worker what its socket cannot: the caller's scheme, the prefix that the router
// stripped, and the peer's address and port. The call's tag follows. They are divided by spaces, and the prefix may be empty.
const callHeader = "X-Functionapp-Call"

// fullURLHeader holds the path and the query that the router was asked for.
const fullURLHeader = "X-Fission-Full-Url"

// rootHeader is how the router passes on guard.RootParameter.
var rootHeader = http.CanonicalHeaderKey("X-Fission-Params-" + guard.RootParameter)

// hopHeaders are about one connection, and so are not passed on.
var hopHeaders = []string{"Connection", "Keep-Alive", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

// requestHead returns the request as its caller made it, but for its framing: a worker always gets a body of a stated length.
// An app's own server knows no callHeader, and gets the usual headers of a proxy.
func requestHead(r *http.Request, prefix, path, tag string, bodySize int64, forWorker bool) []byte {
	header := maps.Clone(r.Header)
	dropHopHeaders(header, asksForUpgrade(r))
	header.Del("Expect")
	header.Del(rootHeader)
	if r.ContentLength != 0 {
		header.Set("Content-Length", fmt.Sprint(bodySize))
	}
	if prefix != "" {
		header.Set("X-Forwarded-Prefix", strings.TrimSuffix(r.Header.Get("X-Forwarded-Prefix"), "/")+prefix)
	}
	if address, port, _ := net.SplitHostPort(r.RemoteAddr); forWorker {
		header.Set(callHeader, strings.Join([]string{publicScheme(r), prefix, address, port, tag}, " "))
	} else {
		header.Set("X-Forwarded-Proto", publicScheme(r))
	}

	var head bytes.Buffer
	head.Grow(1024)
	head.WriteString(r.Method + " " + path)
	if r.URL.RawQuery != "" {
		head.WriteString("?" + r.URL.RawQuery)
	}
	head.WriteString(" HTTP/1.1\r\nHost: " + publicHost(r) + "\r\n")
	_ = header.Write(&head) // A buffer takes everything.
	head.WriteString("\r\n")
	return head.Bytes()
}

// dropHopHeaders keeps the name of the new protocol in an upgrade.
func dropHopHeaders(header http.Header, upgrade bool) {
	protocol := header["Upgrade"]
	for _, name := range hopHeaders {
		delete(header, name)
	}
	if upgrade {
		header["Connection"], header["Upgrade"] = []string{"Upgrade"}, protocol
	}
}

// asksForUpgrade ignores the offer of HTTP/2 that some clients add to every request.
func asksForUpgrade(r *http.Request) bool {
	protocol := r.Header.Get("Upgrade")
	return protocol != "" && protocol != "h2c" && r.ContentLength == 0 &&
		strings.Contains(strings.ToLower(strings.Join(r.Header["Connection"], ",")), "upgrade")
}

// splitPrefix returns what the router took off the path, and the rest. Both are as the caller
// wrote them, which is known only from the router's header: its own stripping decodes %2F.
func splitPrefix(r *http.Request) (prefix, path string) {
	if path = r.URL.EscapedPath(); !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	full, err := url.ParseRequestURI(r.Header.Get(fullURLHeader))
	if err != nil || !strings.HasPrefix(full.Path, "/") {
		return "", path
	}
	whole := full.EscapedPath()
	if r.Header[rootHeader] != nil {
		return "", whole // To the router, that is an exact route.
	}
	decodedPrefix, stripped := strings.CutSuffix(full.Path, r.URL.Path)
	if !stripped && r.URL.Path == "/" {
		return strings.TrimSuffix(whole, "/"), path // An exact route, or the prefix itself.
	}
	// The prefix /ü has three bytes, and ends at byte 7 of /%C3%BC/x.
	end := 0
	for range len(decodedPrefix) {
		if whole[end] == '%' {
			end += len("XX")
		}
		end++
	}
	if !stripped || !strings.HasPrefix(whole[end:], "/") {
		return "", path
	}
	return whole[:end], whole[end:]
}

var validHost = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(:\d{1,5})?$`)

// publicHost is the host that the caller asked for. The router replaces Host with the pod's address.
func publicHost(r *http.Request) string {
	host := cmp.Or(firstOf(r.Header.Get("X-Forwarded-Host")), forwarded(r, "host"))
	if validHost.MatchString(host) {
		return host
	}
	return cmp.Or(r.Host, "localhost")
}

func publicScheme(r *http.Request) string {
	if strings.EqualFold(cmp.Or(firstOf(r.Header.Get("X-Forwarded-Proto")), forwarded(r, "proto")), "https") {
		return "https"
	}
	return "http"
}

// firstOf returns what the proxy that is nearest to the caller has put in a list.
func firstOf(list string) string {
	first, _, _ := strings.Cut(list, ",")
	return strings.TrimSpace(first)
}

// forwarded returns a parameter of the header Forwarded, which RFC 7239 describes.
func forwarded(r *http.Request, parameter string) string {
	for pair := range strings.SplitSeq(firstOf(r.Header.Get("Forwarded")), ";") {
		if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); strings.EqualFold(name, parameter) {
			return strings.Trim(value, `"`)
		}
	}
	return ""
}

package server

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"strings"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/faults"
)

var mirrorHeader = http.CanonicalHeaderKey(guard.MirrorHeader)

// requestID returns the caller's own id for a call, if that is fit for a log, or else a new one.
func requestID(r *http.Request) string {
	if own := r.Header[guard.RequestIDHeader]; len(own) > 0 && own[0] != "" && len(own[0]) <= faults.MaxRequestID &&
		!strings.ContainsFunc(own[0], func(c rune) bool { return c < ' ' || c > '~' }) {
		return own[0]
	}
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:8], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return hex.EncodeToString(id[:])
}

// vouch sets the headers for which the code has the guard's word.
func vouch(header http.Header, id string, isCopy bool) {
	for name := range header {
		// WSGI, Rack and PSGI cannot tell an underscore from a dash.
		if strings.Contains(name, "_") {
			switch http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-")) {
			case mirrorHeader, guard.RequestIDHeader, callHeader:
				delete(header, name)
			}
		}
	}
	header[guard.RequestIDHeader] = []string{id}
	if delete(header, mirrorHeader); isCopy {
		header[mirrorHeader] = []string{"true"}
	}
}

// timerOf names the trigger whose call this is, if any. On a route that owns the root of a host, any caller can ask for the internal path.
func timerOf(r *http.Request) string {
	name := r.Header[guard.TimerHeader]
	if len(name) == 0 || r.Header[rootHeader] != nil || !strings.HasPrefix(r.Header.Get(fullURLHeader), guard.InternalPrefix) {
		return ""
	}
	return name[0]
}

package mirror

import (
	"bufio"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
)

// challengeHeader holds a nonce in a challenge, and the proof in its reply.
const challengeHeader = "X-Functionapp-Challenge"

func sign(token, text string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// proof covers the candidate's address, so that a stranger cannot pass a challenge on to it.
func proof(token, nonce string, address net.Addr) string {
	return sign(token, fmt.Sprintf("proof %s %s", address, nonce))
}

// pass is the value of MirrorHeader between two guards.
func pass(token string) string { return sign(token, "copy") }

// IsCopy reports whether the value of a request's MirrorHeader comes from a guard that was given this pod's token.
func IsCopy(value, token string) bool {
	return value != "" && hmac.Equal([]byte(value), []byte(pass(token)))
}

// IsChallenge reports whether a request asks this pod to prove its token. Its method is one that no guard, however old, runs as a call.
func IsChallenge(r *http.Request) bool {
	return r.Method == http.MethodConnect && r.Header[challengeHeader] != nil
}

// Prove answers a challenge.
func Prove(w http.ResponseWriter, r *http.Request, token string) {
	address, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	w.Header().Set(challengeHeader, proof(token, r.Header.Get(challengeHeader), address))
	w.WriteHeader(http.StatusNoContent)
}

// challenge reports whether the peer has the token.
func challenge(connection net.Conn, token string) bool {
	nonce := rand.Text()
	// The read meets the same error.
	_, _ = fmt.Fprintf(connection, "CONNECT guard:0 HTTP/1.1\r\nHost: guard:0\r\n%s: %s\r\n\r\n", challengeHeader, nonce)
	response, err := http.ReadResponse(bufio.NewReaderSize(io.LimitReader(connection, 4<<10), 512), nil) //nolint:bodyclose // A proof has no body, and any other reply ends the connection.
	return err == nil && hmac.Equal([]byte(response.Header.Get(challengeHeader)), []byte(proof(token, nonce, connection.RemoteAddr())))
}

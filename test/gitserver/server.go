// Package gitserver puts the real git behind HTTPS and SSH, and makes the commits that tests deploy.
package gitserver

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/crypto/ssh"
)

// Server serves the bare repositories in a folder, for reading.
type Server struct {
	Keys
	Root string
	// Down makes the server refuse every call.
	Down atomic.Bool
	// Listings counts the lists of refs that were sent over HTTPS, and Fetches the packfiles. Each fetch starts with a list.
	Listings, Fetches atomic.Int32
}

// ServeHTTP runs git http-backend for a caller who has logged in.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch user, password, _ := r.BasicAuth(); {
	case s.Down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case (user != Username || password != Password) && r.Header.Get("Authorization") != "Bearer "+BearerToken:
		// A server may repeat what it was sent, and none of that may reach status.
		http.Error(w, "cannot log in with "+password+r.Header.Get("Authorization"), http.StatusUnauthorized)
		return
	case r.Method == http.MethodPost:
		s.Fetches.Add(1)
	default:
		s.Listings.Add(1)
	}
	backend := cgi.Handler{
		Path: must(exec.LookPath("git")), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.Root, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
	}
	backend.ServeHTTP(w, r)
}

// ServeHTTPS serves until the listener is closed.
func (s *Server) ServeHTTPS(listener net.Listener) error {
	config := &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(s.Certificate, s.HostKey))}}
	return (&http.Server{Handler: s, TLSConfig: config, ErrorLog: log.New(io.Discard, "", 0)}).ServeTLS(listener, "", "")
}

// ServeSSH runs git upload-pack for callers who have the Identity, until the listener is closed.
func (s *Server) ServeSSH(listener net.Listener) error {
	user := must(ssh.ParsePrivateKey(s.Identity)).PublicKey().Marshal()
	config := &ssh.ServerConfig{PublicKeyCallback: func(caller ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if caller.User() != "git" || !bytes.Equal(key.Marshal(), user) {
			return nil, errors.New("unknown key")
		}
		return nil, nil
	}}
	config.AddHostKey(must(ssh.ParsePrivateKey(s.HostKey)))
	for {
		socket, err := listener.Accept()
		if err != nil {
			return err
		}
		go s.serveConnection(socket, config)
	}
}

func (s *Server) serveConnection(socket net.Conn, config *ssh.ServerConfig) {
	defer socket.Close()
	if s.Down.Load() {
		return
	}
	_, sessions, requests, err := ssh.NewServerConn(socket, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for session := range sessions {
		if channel, requests, err := session.Accept(); err == nil {
			go s.serveSession(channel, requests)
		}
	}
}

func (s *Server) serveSession(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	for request := range requests {
		var payload struct{ Command string }
		_ = ssh.Unmarshal(request.Payload, &payload) // Any other request has no command.
		name, wanted := strings.CutPrefix(payload.Command, "git-upload-pack ")
		if request.Reply(wanted, nil) != nil || !wanted {
			continue
		}
		command := exec.Command("git", "upload-pack", filepath.Join(s.Root, filepath.Base(strings.Trim(name, "'"))))
		command.Stdout, command.Stderr = channel, channel.Stderr()
		// With the channel as its Stdin, Run would wait for the caller to hang up.
		stdin := must(command.StdinPipe())
		go func() {
			_, _ = io.Copy(stdin, channel)
			_ = stdin.Close()
		}()
		_ = command.Run() // The caller sees a failure as an answer that is cut short.
		return
	}
}

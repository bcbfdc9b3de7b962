package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"

	"functionapp.dev/operator/internal/artifact/egress"
)

// sshConnection runs git upload-pack on the server. It reads no file of the operator's, and asks no agent.
type sshConnection struct {
	client  *ssh.Client
	session *ssh.Session
	path    string
	stdin   io.WriteCloser
	stdout  *bufio.Reader
}

func connectSSH(ctx context.Context, address *url.URL, credentials Credentials) (connection, error) {
	host := egress.Address(address)
	config, err := sshConfig(host, cmp.Or(address.User.Username(), credentials.username, "git"), credentials)
	if err != nil {
		return nil, err
	}
	socket, err := egress.Dial(ctx, "tcp", host)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	conn, channels, requests, err := ssh.NewClientConn(socket, host, config)
	switch {
	case knownhosts.IsHostKeyChanged(err), isA[*ssh.AlgorithmNegotiationError](err) && strings.Contains(err.Error(), "host key"):
		return nil, serverError("the server's host key is not the one in known_hosts; if the key was changed on purpose, update the Secret")
	case err != nil && strings.Contains(err.Error(), "unable to authenticate"): // The library has no type for it.
		return nil, serverErrorf("the server does not accept the key in identity for user %q; add its public key to the repository", config.User)
	case err != nil:
		return nil, err
	}
	return &sshConnection{client: ssh.NewClient(conn, channels, requests), path: address.Path}, nil
}

func sshConfig(host, user string, credentials Credentials) (*ssh.ClientConfig, error) {
	signer, err := credentials.signer()
	if err != nil {
		return nil, err
	}
	known, err := readKnownHosts(credentials.knownHosts)
	if err != nil {
		return nil, err
	}
	// Left to itself, the server may show a kind of key that known_hosts does not list.
	algorithms := known.HostKeyAlgorithms(host)
	if len(algorithms) == 0 {
		return nil, badSecret("known_hosts has no key for %s; add what ssh-keyscan prints for that host and port", knownhosts.Normalize(host))
	}
	return &ssh.ClientConfig{
		User: user, Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyCallback: known.HostKeyCallback(), HostKeyAlgorithms: algorithms,
	}, nil
}

// readKnownHosts goes through a file, since the library reads nothing else. Host keys are no secret.
func readKnownHosts(text string) (*knownhosts.HostKeyDB, error) {
	file, err := os.CreateTemp("", "functionapp-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	known, err := knownhosts.NewDB(file.Name())
	if err != nil {
		return nil, badSecret("known_hosts has a line that is not a host and its key; store what ssh-keyscan prints")
	}
	return known, nil
}

func (c *sshConnection) advertisement() (_ io.Reader, err error) {
	if c.session, err = c.client.NewSession(); err != nil {
		return nil, err
	}
	if c.stdin, err = c.session.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := c.session.StdoutPipe()
	if err != nil {
		return nil, err
	}
	// ParseGitURL allows no quote in the path.
	if err := c.session.Start("git-upload-pack '" + c.path + "'"); err != nil {
		return nil, err
	}
	c.stdout = bufio.NewReader(stdout)
	if _, err := c.stdout.Peek(1); err != nil {
		return nil, serverError("the server has no such repository, or the key in identity may not read it")
	}
	return c.stdout, nil
}

func (c *sshConnection) request(body io.Reader) (io.Reader, error) {
	_, err := io.Copy(c.stdin, body)
	return c.stdout, err
}

func (c *sshConnection) Close() error {
	if c.stdin != nil {
		_, _ = c.stdin.Write(pktline.FlushPkt) // Without it, the server logs every poll as a client that hung up.
	}
	return c.client.Close()
}

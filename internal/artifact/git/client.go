// Package git fetches single commits over HTTPS and SSH, and reads folders from them. It works on disk, and trusts
// neither the server nor the repository. Its errors quote no credentials, and nothing that the server said.
//
// It uses go-git's protocol and object packages, but not its clone, which holds whole files in memory and has no limits.
package git

import (
	"context"
	"errors"
	"io"
	"net/url"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/egress"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// pollTimeout bounds the listing of refs.
const pollTimeout = 30 * time.Second

// Client reads repositories.
type Client struct {
	Hosts egress.Hosts
	// Timeout bounds the fetch of a commit.
	Timeout time.Duration
}

// Remote is a repository, and the credentials to read it with.
type Remote struct {
	URL         string
	Credentials Credentials
}

// connection is one conversation with git upload-pack: it lists its refs, and then takes a request.
type connection interface {
	io.Closer
	advertisement() (io.Reader, error)
	request(body io.Reader) (io.Reader, error)
}

// Resolve returns what some refs point to now. It calls the server only if one of them is not a commit.
func (c Client) Resolve(ctx context.Context, remote Remote, names []string) (refs Refs, err error) {
	wanted := fullNames(names)
	if len(wanted) == 0 {
		return refs, nil
	}
	err = c.talk(ctx, remote, min(pollTimeout, c.Timeout), func(server connection) (err error) {
		refs, err = listRefs(server, func(name, _ string) bool { return wanted[name] })
		return err
	})
	return refs, err
}

// Fetch downloads one commit, without its history. The caller must Close it.
func (c Client) Fetch(ctx context.Context, remote Remote, hash string) (commit *Commit, err error) {
	err = c.talk(ctx, remote, c.Timeout, func(server connection) error {
		pack, err := requestPack(server, hash)
		if err == nil {
			commit, err = readCommit(pack, hash)
		}
		return err
	})
	return commit, err
}

func (c Client) talk(ctx context.Context, remote Remote, timeout time.Duration, do func(connection) error) error {
	address, failure := source.ParseGitURL(remote.URL)
	if failure != nil {
		return statuserr.From(failure)
	}
	if !c.Hosts.Allow(address) {
		return notAllowed("the repository is on", address)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	server, err := c.connect(ctx, address, remote.Credentials)
	if err == nil {
		defer server.Close()
		err = do(server)
	}
	if _, explained := errors.AsType[*statuserr.Error](err); err == nil || explained {
		return err
	}
	cause := describe(err)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		cause = "it took longer than " + timeout.String()
	}
	return statuserr.Newf(v1alpha1.ReasonFetchFailed, "cannot read %s: %s; the operator keeps trying", remote.URL, cause)
}

func (c Client) connect(ctx context.Context, address *url.URL, credentials Credentials) (connection, error) {
	if address.Scheme == "ssh" {
		return connectSSH(ctx, address, credentials)
	}
	return connectHTTP(ctx, address, credentials, c.Hosts)
}

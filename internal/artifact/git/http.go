package git

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"functionapp.dev/operator/internal/artifact/egress"
)

const maxRedirects = 5

// httpConnection speaks Git's smart HTTP protocol.
type httpConnection struct {
	ctx    context.Context
	client *http.Client
	// The credentials go only to origin, even if a redirect has moved the repository.
	origin, repository *url.URL
	authorization      string
	hosts              egress.Hosts
	body               io.Closer
}

func connectHTTP(ctx context.Context, address *url.URL, credentials Credentials, hosts egress.Hosts) (connection, error) {
	authorization, err := credentials.authorization()
	if err != nil {
		return nil, err
	}
	roots, err := credentials.roots()
	if err != nil {
		return nil, err
	}
	c := &httpConnection{ctx: ctx, origin: address, repository: address, authorization: authorization, hosts: hosts, body: http.NoBody}
	c.client = &http.Client{Transport: egress.NewTransport(roots), CheckRedirect: c.checkRedirect}
	return c, nil
}

func (c *httpConnection) advertisement() (io.Reader, error) {
	response, err := c.do(http.MethodGet, c.repository.JoinPath("info/refs").String()+"?service=git-upload-pack", nil) //nolint:bodyclose // Close does.
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "application/x-git-upload-pack-advertisement") {
		return nil, serverError("the URL leads to a web page or to plain files; give the address that git clone takes, with code.git.secretRef if it needs a login")
	}
	c.repository = response.Request.URL.JoinPath("../..")
	c.repository.RawQuery, c.repository.User = "", nil
	return response.Body, nil
}

func (c *httpConnection) request(body io.Reader) (io.Reader, error) {
	response, err := c.do(http.MethodPost, c.repository.JoinPath("git-upload-pack").String(), body) //nolint:bodyclose // Close does.
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func (c *httpConnection) do(method, address string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	// Some forges serve Git only to agents that start like this.
	request.Header.Set("User-Agent", "git/2.0 (functionapp-operator)")
	if body != nil {
		request.Header.Set("Content-Type", "application/x-git-upload-pack-request")
	}
	c.authorize(request)
	_ = c.body.Close()
	response, err := c.client.Do(request)
	if errors.Is(err, http.ErrSchemeMismatch) {
		return nil, serverError("the server speaks HTTP, not HTTPS")
	} else if err != nil {
		return nil, err
	}
	c.body = response.Body
	switch status := response.StatusCode; status {
	case http.StatusOK:
		return response, nil
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return nil, serverErrorf("the server answers %d %s; check the URL and the credentials in code.git.secretRef", status, http.StatusText(status))
	default:
		return nil, serverErrorf("the server answers %d %s", status, http.StatusText(status))
	}
}

// authorize is stricter than Go, which would pass the credentials on to subdomains and other ports.
func (c *httpConnection) authorize(request *http.Request) {
	request.Header.Del("Authorization")
	if c.authorization != "" && request.URL.Scheme == c.origin.Scheme && strings.EqualFold(egress.Address(request.URL), egress.Address(c.origin)) {
		request.Header.Set("Authorization", c.authorization)
	}
}

func (c *httpConnection) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) > maxRedirects:
		return serverErrorf("it redirects more than %d times", maxRedirects)
	case !c.hosts.Allow(next.URL):
		return notAllowed("the repository redirects to", next.URL)
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return serverError("it redirects from https to http; give the final URL")
	}
	c.authorize(next)
	return nil
}

func (c *httpConnection) Close() error {
	defer c.client.CloseIdleConnections()
	return c.body.Close()
}

// Package archive fetches a zip or tar.gz and turns it into a zip that Fission
// can unpack. It works on disk, and trusts neither the host nor the archive.
package archive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/egress"
	"functionapp.dev/operator/internal/language"
)

const (
	// MaxBytes bounds an archive as it is downloaded.
	MaxBytes     = 128 << 20
	maxRedirects = 5
)

// Fetcher downloads archives.
type Fetcher struct {
	Hosts egress.Hosts
	// Timeout bounds a whole download.
	Timeout time.Duration
	// Transport is for tests.
	Transport http.RoundTripper
}

// Authorization builds the Authorization header from a Secret's data. Its failure shows no Secret value.
func Authorization(secret string, data map[string][]byte) (string, *v1alpha1.Failure) {
	// A value that came from a file or from echo ends in a line break.
	value := func(key string) string { return strings.TrimSpace(strings.TrimPrefix(string(data[key]), language.BOM)) }
	switch token, user := value("token"), value("username"); {
	case token != "" && !httpguts.ValidHeaderFieldValue(token):
		return "", invalid("the token in Secret %q holds a line break or a control character; store the token alone", secret)
	case token != "":
		return "Bearer " + token, nil
	case user != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+value("password"))), nil
	}
	return "", v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
		"Secret %q, which code.archive.secretRef names, needs the key token, or username and password", secret)
}

// Fetch downloads a URL and verifies its checksum. After a failure, what was written must not be used. A failure
// quotes neither the query, which may hold a signature, nor anything that the host sent.
func (f Fetcher) Fetch(ctx context.Context, address, sum, authorization string, to io.Writer) *v1alpha1.Failure {
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return invalid("code.archive.url is not a valid URL; percent-encode its special characters")
	}
	if !f.Hosts.Allow(request.URL) {
		return f.notAllowed("the archive is on", request.URL)
	}
	// Without this, Go would unpack a tar.gz that is served with Content-Encoding, and its checksum would differ.
	request.Header.Set("Accept-Encoding", "identity")
	request.Header.Set("User-Agent", "functionapp-operator")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	var refusal *v1alpha1.Failure
	client := http.Client{Transport: cmp.Or[http.RoundTripper](f.Transport, egress.DefaultTransport), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if refusal = f.checkRedirect(next, via); refusal != nil {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return f.downloadFailure(ctx, request.URL, err)
	}
	defer func() { _ = response.Body.Close() }()
	if failure := cmp.Or(refusal, checkResponse(request.URL, response)); failure != nil {
		return failure
	}

	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(response.Body, MaxBytes+1))
	switch got := hex.EncodeToString(hash.Sum(nil)); {
	case err != nil:
		return f.downloadFailure(ctx, request.URL, err)
	case size > MaxBytes:
		return tooLarge()
	case got != sum && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return invalid("%s is a web page and not the archive, so its checksum differs; link to the file itself, with secretRef if it needs a login", displayURL(request.URL))
	case got != sum:
		return invalid("the checksum of %s is %s, but code.archive.sha256 is %s; correct it if you trust the file", displayURL(request.URL), got, sum)
	}
	return nil
}

// checkRedirect returns a failure if a redirect must not be followed. It also drops the credentials
// when the host changes, since Go would pass them on to subdomains and other ports.
func (f Fetcher) checkRedirect(next *http.Request, via []*http.Request) *v1alpha1.Failure {
	first := via[0].URL
	switch {
	case len(via) > maxRedirects:
		return fetchFailed(first, "it redirects more than %d times", maxRedirects)
	case !f.Hosts.Allow(next.URL):
		return f.notAllowed(displayURL(first)+" redirects to", next.URL)
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return invalid("%s redirects from https to http; give the final URL", displayURL(first))
	}
	next.Header.Del("Referer")
	if next.URL.Scheme != first.Scheme || !strings.EqualFold(next.URL.Host, first.Host) {
		next.Header.Del("Authorization")
	}
	return nil
}

func checkResponse(from *url.URL, response *http.Response) *v1alpha1.Failure {
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusNotFound:
		return fetchFailed(from, "the host answers %d %s; check the URL and code.archive.secretRef", status, http.StatusText(status))
	case status != http.StatusOK:
		return fetchFailed(from, "the host answers %d %s", status, http.StatusText(status))
	case response.ContentLength > MaxBytes:
		return tooLarge()
	}
	return nil
}

func (f Fetcher) notAllowed(lead string, target *url.URL) *v1alpha1.Failure {
	host := fmt.Sprintf("%.10s://%.300s", target.Scheme, target.Host)
	return invalid("%s %s, a host that is not allowed; the administrator can allow it with the operator's flag --archive-host=%s", lead, host, host)
}

func (f Fetcher) downloadFailure(ctx context.Context, from *url.URL, err error) *v1alpha1.Failure {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fetchFailed(from, "the download took longer than %s", f.Timeout)
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fetchFailed(from, "%.300s", err)
}

func displayURL(address *url.URL) string {
	return fmt.Sprintf("%s://%s%.300s", address.Scheme, address.Host, address.EscapedPath())
}

func fetchFailed(from *url.URL, format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonFetchFailed, "cannot fetch %s: %s; the operator keeps trying", displayURL(from), fmt.Sprintf(format, args...))
}

func tooLarge() *v1alpha1.Failure {
	return invalid("the archive is larger than the limit of %d MiB; %s", MaxBytes>>20, sizeCure)
}

const sizeCure = "leave out what the function does not need"

func invalid(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonInvalidSource, format, args...)
}

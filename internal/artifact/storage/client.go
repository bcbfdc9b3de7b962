// Package storage keeps code that is too large for a Package's literal in
// Fission's storage service, from which pods fetch it without the operator.
// Fission's own client holds whole archives in memory; this one streams them.
package storage

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"functionapp.dev/operator/api/v1alpha1"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	fissionauth "github.com/fission/fission/pkg/auth/hmac"
)

// MaxBytes is the largest archive that fits, with its form, in the 256 MiB that the service reads.
const MaxBytes = 255 << 20

// lossTTL is how long a loss is remembered once no object names the archive. That is ample for a reconcile that still holds the upload.
const lossTTL = time.Hour

// ErrNotFound says that the service does not have an archive.
var ErrNotFound = errors.New("the archive is not there")

// Client calls the storage service. A call for a namespace can reach only that
// namespace's archives. A call for the empty namespace reaches all.
type Client struct {
	// URL is the service's address. Pods use the same one.
	URL  string
	HTTP *http.Client
	// MasterKey returns Fission's internal key, or nothing if its services take unsigned calls.
	MasterKey func(context.Context) ([]byte, error)

	// lost maps archive IDs to their loss.
	lost sync.Map
}

// loss records that an archive was found missing, deleted or damaged.
type loss struct {
	at time.Time
	// damaged is true if the archive exists with a wrong checksum. Only a good download clears such a loss.
	damaged bool
}

// TransferTimeout bounds the transfers of one package to and from the service.
const TransferTimeout = 5 * time.Minute

// Unavailable explains an error of a call that was to store code.
func (c *Client) Unavailable(err error) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
		"the code could not be kept in Fission's storage service at %s: %v; the operator keeps trying", c.URL, err)
}

// Upload stores a file, and returns what a Package needs to name it.
func (c *Client) Upload(ctx context.Context, namespace string, content *io.SectionReader) (fv1.Archive, error) {
	if content.Size() > MaxBytes {
		return fv1.Archive{}, fmt.Errorf("the package is %d MiB, and Fission stores at most %d MiB", content.Size()>>20, MaxBytes>>20)
	}
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, _ = form.CreateFormFile("uploadfile", "package.zip") // Writes to memory do not fail.
	headSize := frame.Len()
	_ = form.Close()
	head, tail := frame.Bytes()[:headSize], frame.Bytes()[headSize:]

	// The signature covers the body and is sent before it, so the file is read twice.
	bodySum, fileSum := sha256.New(), sha256.New()
	file := func() io.Reader { return io.NewSectionReader(content, 0, content.Size()) }
	framed := func(file io.Reader) io.Reader {
		return io.MultiReader(bytes.NewReader(head), file, bytes.NewReader(tail))
	}
	size, err := io.Copy(bodySum, framed(io.TeeReader(file(), fileSum)))
	if err != nil {
		return fv1.Archive{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/v1/archive", framed(file()))
	if err != nil {
		return fv1.Archive{}, err
	}
	request.ContentLength = size
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("X-File-Size", strconv.FormatInt(content.Size(), 10))

	var stored struct {
		ID string `json:"id"`
	}
	if err := c.send(request, namespace, bodySum.Sum(nil), decodeInto(&stored)); err != nil {
		return fv1.Archive{}, err
	}
	return ArchiveAt(c.urlOf(stored.ID), hex.EncodeToString(fileSum.Sum(nil))), nil
}

// Download writes an archive, and then checks its checksum if it has one.
func (c *Client) Download(ctx context.Context, namespace string, archive fv1.Archive, to io.Writer) error {
	sum, err := c.get(ctx, namespace, archive, to)
	if err == nil && (archive.Checksum.Sum == "" || archive.Checksum.Sum == sum) {
		c.lost.Delete(ID(archive))
		return nil
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	// A backend that fails midway cuts a reply short, so a loss is recorded only if a second download confirms it.
	switch again, second := c.get(ctx, namespace, archive, io.Discard); {
	case err != nil && errors.Is(second, ErrNotFound):
		c.recordLoss(archive, false)
		return err
	case err == nil && second == nil && again == sum:
		c.recordLoss(archive, true)
		return fmt.Errorf("%w as it was stored: its checksum differs", ErrNotFound)
	}
	return errors.New("the service gave two different answers for one archive")
}

// get writes an archive, and returns its SHA-256.
func (c *Client) get(ctx context.Context, namespace string, archive fv1.Archive, to io.Writer) (string, error) {
	sum := sha256.New()
	err := c.call(ctx, http.MethodGet, namespace, c.urlOf(ID(archive)), func(body io.Reader) error {
		_, err := io.Copy(io.MultiWriter(to, sum), body)
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Probe asks the service whether it has an archive, and records the answer for Lost.
func (c *Client) Probe(ctx context.Context, namespace string, archive fv1.Archive) (exists bool, _ error) {
	id := ID(archive)
	err := c.call(ctx, http.MethodHead, namespace, c.urlOf(id), nil)
	if errors.Is(err, ErrNotFound) {
		// HEAD also answers 404 for any error of the backend. GET tells them apart.
		err = c.call(ctx, http.MethodGet, namespace, c.urlOf(id), nil)
	}
	if errors.Is(err, ErrNotFound) {
		c.recordLoss(archive, false)
		return false, nil
	}
	if known, lost := c.lost.Load(id); err == nil && lost && !known.(loss).damaged {
		c.lost.CompareAndDelete(id, known)
	}
	return err == nil, err
}

// Ping returns an error unless the service answers.
func (c *Client) Ping(ctx context.Context) error {
	if err := c.call(ctx, http.MethodHead, "", c.urlOf("none"), nil); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// Delete removes an archive. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, namespace string, archive fv1.Archive) error {
	err := c.call(ctx, http.MethodDelete, namespace, c.urlOf(ID(archive)), nil)
	if err == nil {
		c.recordLoss(archive, false) // Its upload may still be waiting for a Package to name it.
		return nil
	}
	// The service answers 400 for what it does not have.
	if exists, unknown := c.Probe(ctx, namespace, archive); unknown == nil && !exists {
		return nil
	}
	return err
}

// List returns the archives of all namespaces, without their checksums.
func (c *Client) List(ctx context.Context) ([]fv1.Archive, error) {
	var ids []string
	err := c.call(ctx, http.MethodGet, "", c.URL+"/v1/archive", decodeInto(&ids))
	archives := make([]fv1.Archive, len(ids))
	for i, id := range ids {
		archives[i] = ArchiveAt(c.urlOf(id), "")
	}
	return archives, err
}

// Lost reports whether an archive was missing or deleted when the client last dealt with it. It makes no request.
func (c *Client) Lost(archive fv1.Archive) bool {
	_, lost := c.lost.Load(ID(archive))
	return lost
}

func (c *Client) recordLoss(archive fv1.Archive, damaged bool) {
	if id := ID(archive); id != "" {
		c.lost.Store(id, loss{time.Now(), damaged})
	}
}

// forgetLosses drops the old losses of archives that no object names.
func (c *Client) forgetLosses(named map[string]fv1.Archive) {
	c.lost.Range(func(id, known any) bool {
		if _, needed := named[id.(string)]; !needed && time.Since(known.(loss).at) > lossTTL {
			c.lost.Delete(id)
		}
		return true
	})
}

// ArchiveAt returns the reference to a stored archive with a URL and a SHA-256.
func ArchiveAt(url, sum string) fv1.Archive {
	return fv1.Archive{Type: fv1.ArchiveTypeUrl, URL: url, Checksum: fv1.Checksum{Type: fv1.ChecksumTypeSHA256, Sum: sum}}
}

// ID returns the service's name for an archive, or "" if it is not stored there. The client uses only
// the ID and never the URL, so a Package cannot send the operator to another host.
func ID(archive fv1.Archive) string {
	address, err := url.Parse(archive.URL)
	if err != nil {
		return ""
	}
	return address.Query().Get("id")
}

func (c *Client) urlOf(id string) string { return c.URL + "/v1/archive?id=" + url.QueryEscape(id) }

func decodeInto(value any) func(io.Reader) error {
	return func(body io.Reader) error { return json.NewDecoder(body).Decode(value) }
}

func (c *Client) call(ctx context.Context, method, namespace, url string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return err
	}
	return c.send(request, namespace, sha256.New().Sum(nil), read)
}

func (c *Client) send(request *http.Request, namespace string, bodySum []byte, read func(io.Reader) error) error {
	if err := c.sign(request, namespace, bodySum); err != nil {
		return err
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return ErrNotFound
	case response.StatusCode == http.StatusUnauthorized:
		return errors.New("the service refused the operator's signature; it must run with the key in Secret fission-internal-auth, on a clock within a minute of the operator's")
	case response.StatusCode != http.StatusOK:
		words, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // The status alone will do.
		return fmt.Errorf("the service answered %s: %q", response.Status, bytes.TrimSpace(words))
	case read == nil:
		return nil
	}
	return read(response.Body)
}

// sign signs a request as Fission's signer does, but needs only the digest of the body.
func (c *Client) sign(request *http.Request, namespace string, bodySum []byte) error {
	master, err := c.MasterKey(request.Context())
	if err != nil || len(master) == 0 {
		return err
	}
	key := fissionauth.DeriveServiceKey(master, fissionauth.ServiceStoragesvc)
	if namespace != "" {
		key = fissionauth.DeriveServiceKeyNS(master, fissionauth.ServiceStoragesvc, namespace)
		request.Header.Set(fissionauth.HeaderNamespace, namespace)
	}
	now := time.Now().Unix()
	signature := hmac.New(sha256.New, key)
	fmt.Fprintf(signature, "%s\n%s\n%x\n%d", request.Method, request.URL.RequestURI(), bodySum, now-now%60)
	request.Header.Set(fissionauth.HeaderTimestamp, strconv.FormatInt(now, 10))
	request.Header.Set(fissionauth.HeaderSignature, hex.EncodeToString(signature.Sum(nil)))
	return nil
}

package git

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/net/http/httpguts"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// Credentials are the values of a Secret. The zero value reads a public repository over HTTPS.
type Credentials struct {
	username, password, bearerToken, authorities string
	identity, knownHosts                         string
}

// ReadCredentials reads a Secret's data, which has the keys that Flux uses.
func ReadCredentials(data map[string][]byte) (Credentials, error) {
	// A value that came from a file ends in a line break, and may have been saved on Windows.
	value := func(key string) string { return strings.TrimSpace(string(source.PlainText(data[key]))) }
	c := Credentials{
		username: value("username"), password: value("password"), bearerToken: value("bearerToken"), authorities: value("ca.crt"),
		identity: value("identity"), knownHosts: value("known_hosts"),
	}
	if c == (Credentials{}) {
		return c, badSecret("no key is known; HTTPS takes username and password, bearerToken or ca.crt, and SSH takes identity and known_hosts")
	}
	return c, nil
}

// String keeps the values out of logs.
func (Credentials) String() string { return "[redacted]" }

// Digest identifies the values.
func (c Credentials) Digest() string {
	return kube.Digest(32, c.username, c.password, c.bearerToken, c.authorities, c.identity, c.knownHosts)
}

// authorization returns the value of the Authorization header, or "".
func (c Credentials) authorization() (string, error) {
	switch {
	case c.bearerToken != "" && !httpguts.ValidHeaderFieldValue(c.bearerToken):
		return "", badSecret("bearerToken holds a line break or a control character; store the token alone")
	case c.bearerToken != "":
		return "Bearer " + c.bearerToken, nil
	case c.identity != "" && c.username == "": // The password, if there is one, is the key's.
		return "", badSecret("identity is a key for SSH, but the URL is not; use an ssh:// URL, or add username and password")
	case c.username != "" || c.password != "":
		// Forges take an access token as the password of any user.
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(cmp.Or(c.username, "git")+":"+c.password)), nil
	}
	return "", nil
}

// roots returns the system's certificate authorities and the Secret's, or nil if the Secret has none.
func (c Credentials) roots() (*x509.CertPool, error) {
	if c.authorities == "" {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(c.authorities)) {
		return nil, badSecret("ca.crt holds no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----")
	}
	return roots, nil
}

func (c Credentials) signer() (ssh.Signer, error) {
	if c.identity == "" || c.knownHosts == "" {
		return nil, statuserr.Newf(v1alpha1.ReasonReferenceNotFound,
			"SSH needs a Secret in code.git.secretRef, with a private key as identity and the output of ssh-keyscan as known_hosts")
	}
	signer, err := ssh.ParsePrivateKey([]byte(c.identity))
	if isA[*ssh.PassphraseMissingError](err) {
		signer, err = ssh.ParsePrivateKeyWithPassphrase([]byte(c.identity), []byte(c.password))
		if c.password == "" || errors.Is(err, x509.IncorrectPasswordError) {
			return nil, badSecret("identity is encrypted, and password is not its passphrase")
		}
	}
	if err != nil {
		return nil, badSecret("identity is not a private key in OpenSSH or PEM form; store the file that has no .pub in its name")
	}
	return signer, nil
}

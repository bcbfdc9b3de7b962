package gitserver

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// The logins that the server takes over HTTPS. Tests look for "hush" where no credentials may appear.
const Username, Password, BearerToken = "deploy", "hush-password", "hush-token"

// Keys are those of a server and of its one user, in PEM form.
type Keys struct {
	// HostKey serves both TLS and SSH.
	HostKey, Certificate, Identity []byte
}

// NewKeys returns keys for a server on loopback, or under one of the names.
func NewKeys(names ...string) Keys {
	public, host, _ := ed25519.GenerateKey(nil)
	_, user, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(24 * time.Hour), IsCA: true, BasicConstraintsValid: true,
		DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	return Keys{
		HostKey:     pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(host))}),
		Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, host))}),
		Identity:    pem.EncodeToMemory(must(ssh.MarshalPrivateKey(user, ""))),
	}
}

// HTTPSSecret returns the data of a Secret for HTTPS.
func (k Keys) HTTPSSecret() map[string][]byte {
	return map[string][]byte{"username": []byte(Username), "password": []byte(Password), "ca.crt": k.Certificate}
}

// SSHSecret returns the data of a Secret for SSH to a host and port.
func (k Keys) SSHSecret(address string) map[string][]byte {
	line := knownhosts.Line([]string{address}, must(ssh.ParsePrivateKey(k.HostKey)).PublicKey())
	return map[string][]byte{"identity": k.Identity, "known_hosts": []byte(line + "\n")}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

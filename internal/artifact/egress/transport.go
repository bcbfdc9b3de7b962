package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"syscall"
)

// ErrLocalAddress refuses a host name that resolves to a local address, such as the operator's own ports or a
// cloud's metadata service. The administrator allows a name, but may not control what it resolves to.
var ErrLocalAddress = errors.New("the host name resolves to a loopback or link-local address; to fetch from one, give the address itself in the URL and in the list of allowed hosts")

// Dial checks the address as it dials, so that a name cannot resolve differently for the check and for the call.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	if host, _, _ := net.SplitHostPort(address); net.ParseIP(host) == nil {
		dialer.Control = refuseLocal
	}
	return dialer.DialContext(ctx, network, address)
}

func refuseLocal(_, address string, _ syscall.RawConn) error {
	if resolved, err := netip.ParseAddrPort(address); err != nil || isLocal(resolved.Addr()) {
		return ErrLocalAddress
	}
	return nil
}

// isLocal is false for private addresses, since a cluster's Services have those.
func isLocal(address netip.Addr) bool { return !address.Unmap().IsGlobalUnicast() }

// Transport makes HTTP requests through Dial, or through the operator's proxy.
type Transport struct{ direct, proxied *http.Transport }

// DefaultTransport trusts the system's certificate authorities.
var DefaultTransport = NewTransport(nil)

// NewTransport returns a Transport that trusts the roots, or the system's if they are nil.
func NewTransport(roots *x509.CertPool) Transport {
	proxied := http.DefaultTransport.(*http.Transport).Clone()
	proxied.TLSClientConfig = &tls.Config{RootCAs: roots}
	direct := proxied.Clone()
	direct.DialContext = Dial
	return Transport{direct, proxied}
}

func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// A proxy resolves the name itself, and may well be local.
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil {
		return t.proxied.RoundTrip(request)
	}
	return t.direct.RoundTrip(request)
}

// CloseIdleConnections frees what a Transport holds.
func (t Transport) CloseIdleConnections() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}

package archive

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"syscall"
)

var errLocalAddress = errors.New("the host name resolves to a loopback or link-local address; to fetch from one, give the address itself in the URL and in --archive-host")

// nonLocalTransport refuses a host name that resolves to a local address, such as the operator's own ports or a
// cloud's metadata service. The administrator allows a name, but may not control what it resolves to.
type nonLocalTransport struct{}

// checkedTransport checks the address as it dials, so that a name cannot resolve differently for the check and for the call.
var checkedTransport = func() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if resolved, err := netip.ParseAddrPort(address); err != nil || isLocal(resolved.Addr()) {
			return errLocalAddress
		}
		return nil
	}}).DialContext
	return transport
}()

func (nonLocalTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// A proxy resolves the name itself, and may well be local.
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil || net.ParseIP(request.URL.Hostname()) != nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return checkedTransport.RoundTrip(request)
}

// isLocal is false for private addresses, since a cluster's Services have those.
func isLocal(address netip.Addr) bool { return !address.Unmap().IsGlobalUnicast() }

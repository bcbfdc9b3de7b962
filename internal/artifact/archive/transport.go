package archive

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"syscall"
)

var errLocalAddress = errors.New("its name leads to a loopback or link-local address, which is fetched from only if the URL and --archive-host give the address itself")

// outward keeps a host's name from leading to the operator's own ports, or to a cloud's metadata service:
// the administrator allows a name, but not always what it resolves to.
type outward struct{}

// byName judges the address that is dialled, so that a name cannot resolve one way for the check and another for the call.
var byName = func() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if resolved, err := netip.ParseAddrPort(address); err != nil || local(resolved.Addr()) {
			return errLocalAddress
		}
		return nil
	}}).DialContext
	return transport
}()

func (outward) RoundTrip(request *http.Request) (*http.Response, error) {
	// A proxy resolves the name itself, and may well be local.
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil || net.ParseIP(request.URL.Hostname()) != nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return byName.RoundTrip(request)
}

// local leaves out private addresses, which a cluster's Services have.
func local(address netip.Addr) bool { return !address.Unmap().IsGlobalUnicast() }

// Package egress says which hosts the operator may fetch code from, and connects to them.
package egress

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
)

// Hosts lists the hosts that the administrator allows. The zero value allows none.
type Hosts []*url.URL

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22"}

// Set adds [SCHEME://]HOST[:PORT]. HOST may start with "*." for every name under a domain.
func (h *Hosts) Set(value string) error {
	if value = strings.ToLower(strings.TrimSpace(value)); !strings.Contains(value, "://") {
		value = "//" + value
	}
	host, err := url.Parse(strings.TrimSuffix(value, "/"))
	if err != nil || host.String() != (&url.URL{Scheme: host.Scheme, Host: host.Host}).String() ||
		host.Scheme != "" && defaultPorts[host.Scheme] == "" {
		return errBadHost
	}
	if name := strings.TrimPrefix(host.Hostname(), "*."); name == "" || strings.ContainsAny(name, "*,") {
		return errBadHost
	}
	*h = append(*h, host)
	return nil
}

var errBadHost = errors.New("want one host with no path, such as github.com, https://*.example.com or files.internal:8080")

func (h Hosts) String() string {
	names := make([]string, len(h))
	for i, host := range h {
		names[i] = strings.TrimPrefix(host.String(), "//")
	}
	return strings.Join(names, ", ")
}

// Address returns the host and port to which a URL leads.
func Address(target *url.URL) string {
	return net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), defaultPorts[target.Scheme]))
}

// Allow reports whether a URL may be fetched. A host that is listed without a port is allowed only on the scheme's default port.
func (h Hosts) Allow(target *url.URL) bool {
	name, usual := strings.ToLower(target.Hostname()), defaultPorts[target.Scheme]
	return usual != "" && slices.ContainsFunc(h, func(allowed *url.URL) bool {
		domain, wild := strings.CutPrefix(allowed.Hostname(), "*")
		return (name == allowed.Hostname() || wild && strings.HasSuffix(name, domain)) &&
			cmp.Or(allowed.Scheme, target.Scheme) == target.Scheme &&
			cmp.Or(allowed.Port(), usual) == cmp.Or(target.Port(), usual)
	})
}

package egress

import (
	"net/netip"
	"net/url"
	"testing"

	. "github.com/onsi/gomega"
)

func TestHosts(t *testing.T) {
	g := NewWithT(t)
	var hosts Hosts
	for _, host := range []string{"Code.example", "https://*.cdn.example/", "files.example:8080"} {
		g.Expect(hosts.Set(host)).To(Succeed())
	}
	for address, allowed := range map[string]bool{
		"https://code.example/a.zip": true, "http://CODE.example:80/a": true, "https://a.b.cdn.example/": true, "http://files.example:8080/": true,
		"https://code.example:8443/": false, "https://sub.code.example/": false, "https://code.example.other.example/": false,
		"https://cdn.example/": false, "https://notcdn.example/": false, "http://a.cdn.example/": false,
		"http://files.example/": false, "ftp://code.example/": false, "https://code.example@other.example/": false,
	} {
		target, err := url.Parse(address)
		g.Expect(hosts.Allow(target), err).To(Equal(allowed), address)
		g.Expect(Hosts{}.Allow(target)).To(BeFalse())
	}
	for _, bad := range []string{"", "*", "a.*.example", "code.example/team", "a.example,b.example", "ftp://code.example", "me@code.example"} {
		g.Expect(hosts.Set(bad)).NotTo(Succeed(), bad)
	}
}

func TestWhichAddressesAreLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.2": true, "::1": true, "::ffff:127.0.0.1": true, "0.0.0.0": true, "169.254.0.1": true, "fe80::1": true,
		"10.96.0.7": false, "fd00::7": false, "192.0.2.1": false,
	} {
		NewWithT(t).Expect(isLocal(netip.MustParseAddr(address))).To(Equal(want), address)
	}
}

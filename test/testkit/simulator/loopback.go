package simulator

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
)

const storagePort = 8000

// UseLoopback gives each pod a real socket in 127.0.0.0/8, for an operator in another process, and returns
// that operator's --storage-url. It must come before Install, and needs Linux, where all those addresses are local.
func (f *Fission) UseLoopback() (storageURL string) {
	n := f.network
	n.mu.Lock()
	// A range of its own lets several simulators share a machine.
	n.lastIP, n.sockets = netip.AddrFrom4([4]byte{127, 64 + rand.N[byte](128), 0, 1}), map[string]net.Listener{}
	n.mu.Unlock()
	f.storageIP = n.newIP()
	return fmt.Sprintf("http://%s:%d", f.storageIP, storagePort)
}

func (n *network) openSocket(address string) {
	if _, err := netip.ParseAddrPort(address); err != nil || n.sockets == nil || n.sockets[address] != nil {
		return
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		n.failure = cmp.Or(n.failure, fmt.Errorf("giving a pod a socket: %w", err))
		return
	}
	n.sockets[address] = socket
	go func() { _ = n.server.Serve(socket) }() // It ends with the socket, or with Close.
}

func (n *network) closeSocket(address string) {
	if socket := n.sockets[address]; socket != nil {
		_ = socket.Close() // Close may have come first.
		delete(n.sockets, address)
	}
}

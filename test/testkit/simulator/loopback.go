package simulator

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
)

const storagePort = 8000

// UseLoopback gives each pod a real socket in 127.0.0.0/8, for an operator in another process.
// It returns that operator's --storage-url. Call it before Install. It needs Linux, where the whole range is local.
func (f *Fission) UseLoopback() (storageURL string) {
	n := f.network
	n.mu.Lock()
	// A random range lets several simulators share a machine.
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
		n.listenErr = cmp.Or(n.listenErr, fmt.Errorf("giving a pod a socket: %w", err))
		return
	}
	n.sockets[address] = socket
	go func() { _ = n.server.Serve(socket) }() // Serve returns when the socket or the server is closed.
}

func (n *network) closeSocket(address string) {
	if socket := n.sockets[address]; socket != nil {
		_ = socket.Close() // The server may have closed it already.
		delete(n.sockets, address)
	}
}

package simulator

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"syscall"
)

// network carries HTTP to simulated pods, in memory. It opens no socket, unless it is put on loopback.
type network struct {
	server   *http.Server
	incoming chan net.Conn
	closed   chan struct{}
	closing  sync.Once

	mu       sync.Mutex
	lastIP   netip.Addr
	handlers map[string]http.Handler
	// sockets is nil, unless the network is on loopback. failure is why one could not be opened.
	sockets map[string]net.Listener
	failure error
}

// serverEnd knows which address was dialled.
type serverEnd struct {
	net.Conn
	address net.Addr
}

func (c serverEnd) LocalAddr() net.Addr { return c.address }

// dialled is a pod's address or a Service's name, with its port.
type dialled string

func (dialled) Network() string { return "tcp" }

func (d dialled) String() string { return string(d) }

func newNetwork() *network {
	n := &network{
		incoming: make(chan net.Conn), closed: make(chan struct{}),
		lastIP: netip.MustParseAddr("10.128.0.1"), handlers: map[string]http.Handler{},
	}
	n.server = &http.Server{Handler: n}
	go func() { _ = n.server.Serve(n) }() // It ends with Close.
	return n
}

// Dial connects to a simulated pod. The operator makes all its calls to pods through it.
func (f *Fission) Dial(ctx context.Context, protocol, address string) (net.Conn, error) {
	refused := &net.OpError{Op: "dial", Net: protocol, Err: fmt.Errorf("%s: %w", address, syscall.ECONNREFUSED)}
	if f.network.handler(address) == nil {
		return nil, refused
	}
	clientEnd, other := net.Pipe()
	select {
	case f.network.incoming <- serverEnd{other, dialled(address)}:
		return clientEnd, nil
	case <-f.network.closed:
		return nil, refused
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (n *network) newIP() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lastIP = n.lastIP.Next()
	return n.lastIP.String()
}

// listen serves a port of a pod, or with a nil handler closes it.
func (n *network) listen(ip string, port int, handler http.Handler) {
	n.mu.Lock()
	defer n.mu.Unlock()
	address := fmt.Sprintf("%s:%d", ip, port)
	if handler == nil {
		delete(n.handlers, address)
		n.closeSocket(address)
	} else {
		n.handlers[address] = handler
		n.openSocket(address)
	}
}

func (n *network) handler(address string) http.Handler {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.handlers[address]
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := n.handler(r.Context().Value(http.LocalAddrContextKey).(net.Addr).String())
	if handler == nil {
		hangUp()
	}
	handler.ServeHTTP(w, r)
}

// hangUp drops the connection that a handler is serving.
func hangUp() { panic(http.ErrAbortHandler) }

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.incoming:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) Close() error {
	n.closing.Do(func() { close(n.closed) })
	return nil
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }

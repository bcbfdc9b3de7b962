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

// network carries HTTP to simulated pods in memory. It opens sockets only after UseLoopback.
type network struct {
	server    *http.Server
	incoming  chan net.Conn
	closed    chan struct{}
	closeOnce sync.Once

	mu       sync.Mutex
	lastIP   netip.Addr
	handlers map[string]http.Handler
	// sockets is nil until UseLoopback. listenErr is the first error from opening one.
	sockets   map[string]net.Listener
	listenErr error
}

// serverConn is the server's end of a pipe. Its local address is the one that was dialled.
type serverConn struct {
	net.Conn
	address net.Addr
}

func (c serverConn) LocalAddr() net.Addr { return c.address }

// hostPort is a pod's address or a Service's name, with its port.
type hostPort string

func (hostPort) Network() string { return "tcp" }

func (d hostPort) String() string { return string(d) }

func newNetwork() *network {
	n := &network{
		incoming: make(chan net.Conn), closed: make(chan struct{}),
		lastIP: netip.MustParseAddr("10.128.0.1"), handlers: map[string]http.Handler{},
	}
	n.server = &http.Server{Handler: n}
	go func() { _ = n.server.Serve(n) }() // Serve returns when the server is closed.
	return n
}

// Dial connects to a simulated pod. The operator makes all its calls to pods through it.
func (f *Fission) Dial(ctx context.Context, protocol, address string) (net.Conn, error) {
	refused := &net.OpError{Op: "dial", Net: protocol, Err: fmt.Errorf("%s: %w", address, syscall.ECONNREFUSED)}
	if f.network.handler(address) == nil {
		return nil, refused
	}
	clientSide, serverSide := net.Pipe()
	select {
	case f.network.incoming <- serverConn{serverSide, hostPort(address)}:
		return clientSide, nil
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

// listen serves a pod's port. A nil handler closes the port.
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
		abortConnection()
	}
	handler.ServeHTTP(w, r)
}

// abortConnection drops the connection that a handler is serving.
func abortConnection() { panic(http.ErrAbortHandler) }

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.incoming:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) Close() error {
	n.closeOnce.Do(func() { close(n.closed) })
	return nil
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }

//go:build linux

// Command forward makes an address in its own network namespace reachable on
// the loopback of another, and prints the address that it listens on there.
//
// Usage: forward NAMESPACE_FILE HOST:PORT
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: forward NAMESPACE_FILE HOST:PORT")
	}
	listener, err := listenIn(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	for {
		caller, err := listener.AcceptTCP()
		if err != nil {
			log.Fatal(err)
		}
		go relay(caller, os.Args[2])
	}
}

// listenIn opens a socket in another network namespace, where it stays whichever thread uses it.
func listenIn(namespaceFile string) (listener *net.TCPListener, err error) {
	namespace, err := os.Open(namespaceFile)
	if err != nil {
		return nil, err
	}
	defer namespace.Close()

	var wg sync.WaitGroup
	wg.Go(func() {
		// The thread is never unlocked, so no other goroutine runs in that namespace.
		runtime.LockOSThread()
		if err = unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err == nil {
			listener, err = net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		}
	})
	wg.Wait()
	return listener, err
}

func relay(caller *net.TCPConn, address string) {
	defer caller.Close()
	conn, err := net.Dial("tcp4", address)
	if err != nil {
		log.Print(err)
		return
	}
	defer conn.Close()
	target := conn.(*net.TCPConn)

	var wg sync.WaitGroup
	wg.Go(func() { pass(target, caller) })
	pass(caller, target)
	wg.Wait()
}

// pass copies one direction to its end. Either side hanging up is ordinary, so errors are dropped.
func pass(to, from *net.TCPConn) {
	_, _ = io.Copy(to, from)
	_ = to.CloseWrite()
}

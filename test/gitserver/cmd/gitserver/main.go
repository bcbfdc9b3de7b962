// Command gitserver serves the repositories in /tmp inside the local cluster. The variable KEYS holds its keys, as JSON.
//
//	gitserver HTTPS-ADDRESS SSH-ADDRESS
package main

import (
	"encoding/json"
	"log"
	"net"
	"os"

	"functionapp.dev/operator/test/gitserver"
)

func main() {
	server := &gitserver.Server{Root: "/tmp"}
	if err := json.Unmarshal([]byte(os.Getenv("KEYS")), &server.Keys); err != nil || len(os.Args) != 3 {
		log.Fatal("usage: KEYS=JSON gitserver HTTPS-ADDRESS SSH-ADDRESS")
	}
	go serve(os.Args[1], server.ServeHTTPS)
	serve(os.Args[2], server.ServeSSH)
}

func serve(address string, protocol func(net.Listener) error) {
	listener, err := net.Listen("tcp", address)
	if err == nil {
		err = protocol(listener)
	}
	log.Fatal(err)
}

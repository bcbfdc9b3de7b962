package e2e

import (
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/test/contract"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/testkit/simulator"
)

var _ = contract.Specs(func() contract.Cluster {
	return contract.Cluster{
		Client: K8s, Namespace: NewNamespace("contract"), Inside: InsideFission(),
		Call: func(method, host, path string) simulator.Reply {
			answer := Call(load.Request{Method: method, Host: host, URL: RouterURL + path})
			return simulator.Reply{Status: answer.Status, Body: answer.Body, Revision: answer.Revision(), Version: answer.Header.Get(guard.VersionHeader)}
		},
	}
})

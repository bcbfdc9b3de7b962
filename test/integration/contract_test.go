package integration

import (
	"net/http"
	"net/http/httptest"

	"functionapp.dev/operator/test/contract"
	"functionapp.dev/operator/test/testkit/simulator"
)

var _ = contract.Specs(func() contract.Cluster {
	return contract.Cluster{
		Client: kit.Client, Namespace: newNamespace(), Fission: kit.Fission,
		Inside: &http.Client{Transport: &http.Transport{DialContext: kit.Fission.Dial}},
		Call: func(method, host, path string) simulator.Reply {
			request := httptest.NewRequest(method, path, nil)
			request.Host = host
			return kit.Fission.Do(request)
		},
	}
})

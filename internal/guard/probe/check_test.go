package probe

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestAFailedCheckShowsBytesThatAreNotUTF8(t *testing.T) {
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "caf\xe9") }))
	defer server.Close()
	client := NewClient(func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	})
	pod := &corev1.Pod{Status: corev1.PodStatus{PodIP: "127.0.0.1"}}
	checks := []v1alpha1.Check{{Expect: &v1alpha1.Expectation{BodyContains: "café"}}}

	g.Expect(Checks(t.Context(), client, pod, "token", checks, func(text string) string { return text })).
		To(HaveField("Message", HaveSuffix(`with body "caf\xe9"`)))
}

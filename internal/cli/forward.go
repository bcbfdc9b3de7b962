package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/fission"
)

// forwardToRouter opens a port on loopback that leads to one of Fission's routers, until ctx ends.
// The API server's proxy would be simpler, but it replaces the Host and Authorization headers, and rewrites HTML.
func (s *session) forwardToRouter(ctx context.Context, chosenNamespace string) (address string, err error) {
	namespace := s.fissionNamespace(ctx, chosenNamespace)
	if err := s.checkForwardAccess(ctx, namespace); err != nil {
		return "", err
	}
	var routers corev1.PodList
	if err := s.client.List(ctx, &routers, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: fission.RouterPods()}); err != nil {
		return "", err
	}
	ready := slices.IndexFunc(routers.Items, func(pod corev1.Pod) bool { return fission.PodReady(&pod) && pod.DeletionTimestamp == nil })
	if ready < 0 {
		return "", fmt.Errorf("namespace %s has no ready router; if Fission runs elsewhere, pass --%s", namespace, fissionNamespaceFlag)
	}
	return s.forwardToPod(ctx, &routers.Items[ready])
}

// forwardToPod opens a port on loopback that leads to a pod's port 8888, which is a router's and a guard's alike.
func (s *session) forwardToPod(ctx context.Context, pod *corev1.Pod) (address string, err error) {
	dialer, err := s.podDialer(pod)
	if err != nil {
		return "", err
	}

	const loopback = "127.0.0.1"
	listening, failed := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddressesForStreaming(dialer, []string{loopback}, []string{"0:8888"}, ctx.Done(), listening, io.Discard, io.Discard)
	if err != nil {
		return "", err
	}
	go func() { failed <- forwarder.ForwardPorts() }()
	select {
	case err := <-failed:
		return "", err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-listening:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("http://%s:%d", loopback, ports[0].Local), nil
}

// checkForwardAccess returns an error that names every permission that a port-forward needs and the user lacks.
func (s *session) checkForwardAccess(ctx context.Context, namespace string) error {
	var missing []string
	for _, right := range []authorizationv1.ResourceAttributes{
		{Namespace: namespace, Verb: "list", Resource: "pods"},
		{Namespace: namespace, Verb: "create", Resource: "pods", Subresource: "portforward"},
	} {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right}}
		if err := s.client.Create(ctx, review); err == nil && !review.Status.Allowed {
			missing = append(missing, strings.TrimSuffix(right.Verb+" "+right.Resource+"/"+right.Subresource, "/"))
		}
	}
	if len(missing) > 0 {
		return errors.New("you lack the right to " + strings.Join(missing, " and to ") + " in namespace " + namespace)
	}
	return nil
}

// podDialer tries WebSockets and then SPDY, as kubectl does.
func (s *session) podDialer(pod *corev1.Pod) (httpstream.Dialer, error) {
	config, err := s.flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	url := core.RESTClient().Post().Resource("pods").Namespace(pod.Namespace).Name(pod.Name).SubResource("portforward").URL()
	tunnel, err := portforward.NewSPDYOverWebsocketDialerForStreaming(url, config)
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		return nil, err
	}
	plain := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: transport}, http.MethodPost, url)
	return portforward.NewFallbackDialerForStreaming(tunnel, plain, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	}), nil
}

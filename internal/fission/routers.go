package fission

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/guard/probe"
)

const routerPort = "8888"

// RouterPods selects the routers among the pods of Fission's namespace.
func RouterPods() labels.Selector { return labels.SelectorFromSet(labels.Set{"svc": "router"}) }

// Routers returns, by name, the router pods that may be taking calls: also those that are shutting down.
func (c *Cluster) Routers(ctx context.Context) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := c.manager.GetCache().List(ctx, &pods, client.InNamespace(c.namespace), client.MatchingLabelsSelector{Selector: RouterPods()})
	routers := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Status.PodIP == "" || !PodReady(&pod) && (pod.DeletionTimestamp == nil || pod.Status.Phase != corev1.PodRunning)
	})
	slices.SortFunc(routers, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return routers, err
}

// LaggingRouters asks every router for a marker, and describes those that do not have it yet. It returns "" if all do.
func (c *Cluster) LaggingRouters(ctx context.Context, pods *http.Client, routers []corev1.Pod, marker *fv1.HTTPTrigger) string {
	if !slices.ContainsFunc(routers, func(router corev1.Pod) bool { return PodReady(&router) }) {
		return "no pod of Fission's router is ready"
	}
	lags := probe.Each(ctx, routers, func(ctx context.Context, router *corev1.Pod) string {
		address := "http://" + net.JoinHostPort(router.Status.PodIP, routerPort)
		status, err := askRouter(ctx, pods, address+marker.Spec.RelativeURL, c.token.Load())
		if status == http.StatusUnauthorized {
			token, refusal := Login(ctx, c.manager.GetAPIReader(), c.namespace, pods, address)
			if refusal != nil {
				return fmt.Sprintf("router %s asks for a token, but %v", router.Name, refusal)
			}
			c.token.Store(&token)
			status, err = askRouter(ctx, pods, address+marker.Spec.RelativeURL, &token)
		}
		switch {
		case status == http.StatusMethodNotAllowed:
			return ""
		case err != nil && router.DeletionTimestamp != nil && (errors.Is(err, syscall.ECONNREFUSED) || !PodReady(router)):
			return "" // It has stopped listening.
		case err != nil:
			return fmt.Sprintf("router %s cannot be reached on port %s", router.Name, routerPort)
		case status == http.StatusUnauthorized:
			return fmt.Sprintf("router %s refuses the token that it gave out", router.Name)
		}
		return fmt.Sprintf("router %s has not switched yet", router.Name)
	})
	return strings.Join(slices.DeleteFunc(lags, func(lag string) bool { return lag == "" }), "; ")
}

func askRouter(ctx context.Context, pods *http.Client, url string, token *string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	if token != nil {
		request.Header.Set("Authorization", "Bearer "+*token)
	}
	response, err := pods.Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

package fission

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/fission/fission/pkg/auth/hmac"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	executorPort     = "8888"
	maxExecutorReply = 1024
)

var errAtCapacity = errors.New("the Function has as many pods as it may")

// SpecializeTimeout is how long a pod from a pool may take to get its code. It allows for a large package.
const SpecializeTimeout = 2 * time.Minute

// Specialize asks the executor to give a pooled Function a pod, as a call would, but without running the
// function. If another is false, a pod that the Function already has is enough.
func (c *Cluster) Specialize(ctx context.Context, pods *http.Client, function *fv1.Function, another bool) error {
	executor, err := c.executor(ctx, pods)
	if err != nil {
		return err
	}
	var address string
	if another {
		address, err = executor.post(ctx, "ensureCapacity", map[string]any{"function": function})
	}
	// The executor keeps counting a deleted pod until this request makes it check.
	if !another || errors.Is(err, errAtCapacity) {
		address, err = executor.post(ctx, "getServiceForFunction", function)
	}
	if err != nil {
		return err
	}
	// The executor has reserved the pod for one call. Unless that is released, the pod never counts as idle.
	_, err = executor.post(ctx, "unTapService",
		map[string]any{"FnMetadata": function.ObjectMeta, "FnExecutorType": fv1.ExecutorTypePoolmgr, "ServiceURL": address})
	return err
}

// KeepAwake tells the executor that a Dedicated Function is in use. The routers do so only when a call begins.
func (c *Cluster) KeepAwake(ctx context.Context, pods *http.Client, deployment *appsv1.Deployment) error {
	executor, err := c.executor(ctx, pods)
	if err == nil {
		// The Function's Service has its Deployment's name.
		_, err = executor.post(ctx, "tapServices",
			[]map[string]any{{"FnExecutorType": fv1.ExecutorTypeNewdeploy, "ServiceURL": "http://" + deployment.Name + "." + deployment.Namespace}})
	}
	return err
}

type executorClient struct {
	http    http.Client
	address string
}

func (c *Cluster) executor(ctx context.Context, pods *http.Client) (*executorClient, error) {
	var all corev1.PodList
	if err := c.manager.GetCache().List(ctx, &all, client.InNamespace(c.namespace), ExecutorLabels()); err != nil {
		return nil, err
	}
	key, err := c.masterKey(ctx)
	if err != nil {
		return nil, err
	}
	executor := &executorClient{http: *pods}
	if len(key) > 0 {
		executor.http.Transport = hmac.ServiceSigner(key, hmac.ServiceExecutor, pods.Transport, time.Now)
	}
	leader := leadingExecutor(all.Items)
	if leader == nil {
		return nil, errors.New("none of its pods is ready")
	}
	executor.address = net.JoinHostPort(leader.Status.PodIP, executorPort)
	return executor, nil
}

// leadingExecutor returns the pod that became ready last, or nil. A standby is never ready,
// but a leader whose node has died still looks ready for a while after the standby has taken over.
func leadingExecutor(pods []corev1.Pod) (leader *corev1.Pod) {
	var latest time.Time
	for i, pod := range pods {
		for _, condition := range pod.Status.Conditions {
			ready := condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue && pod.DeletionTimestamp == nil
			if ready && !condition.LastTransitionTime.Time.Before(latest) {
				leader, latest = &pods[i], condition.LastTransitionTime.Time
			}
		}
	}
	return leader
}

func (e *executorClient) post(ctx context.Context, operation string, argument any) (string, error) {
	body, err := json.Marshal(argument)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+e.address+"/v2/"+operation, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := e.http.Do(request)
	if err != nil {
		return "", fmt.Errorf("it cannot be reached; a NetworkPolicy must let the operator in on port %s: %w", executorPort, err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxExecutorReply))
	switch response.StatusCode {
	case http.StatusOK:
		return string(reply), err
	case http.StatusTooManyRequests:
		return "", errAtCapacity
	}
	return "", fmt.Errorf("it answered %s: %s", response.Status, strings.TrimSpace(string(reply)))
}

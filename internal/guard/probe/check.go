package probe

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

const maxExcerpt = 200

// Checks calls a pod's handler with each check in turn, and returns the first failure. It passes any
// body that it quotes through redact. An error means that the pod did not answer.
func Checks(ctx context.Context, client *http.Client, pod *corev1.Pod, checks []v1alpha1.Check, redact func(string) string) (*v1alpha1.Failure, error) {
	for i, check := range checks {
		request, err := checkRequest(ctx, pod, check)
		if err != nil {
			return v1alpha1.Failuref(v1alpha1.ReasonCheckFailed, "checks[%d] cannot be sent: %v", i, err), nil
		}
		status, body, err := do(client, request)
		if err != nil {
			return nil, fmt.Errorf("checks[%d]: %w", i, err)
		}
		if wanted := unmetExpectation(ptr.Deref(check.Expect, v1alpha1.Expectation{}), status, body); wanted != "" {
			return v1alpha1.Failuref(v1alpha1.ReasonCheckFailed, "checks[%d] (%s) expected %s, but got status %d with body %q",
				i, request.Method, wanted, status, excerpt(redact(string(body)))), nil
		}
	}
	return nil, nil
}

func checkRequest(ctx context.Context, pod *corev1.Pod, check v1alpha1.Check) (*http.Request, error) {
	method := string(check.Method)
	if method == "" && check.Body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, runtimeURL(pod)+strings.TrimPrefix(check.Path, "/"), strings.NewReader(check.Body))
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	for name, value := range check.Query {
		query.Set(name, string(value))
	}
	request.URL.RawQuery = query.Encode()
	if check.Body != "" {
		request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	}
	for name, value := range check.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(string(value)) {
			return nil, fmt.Errorf("header %q has a character that HTTP does not allow", name)
		}
		request.Header.Set(name, string(value))
	}
	return request, nil
}

// unmetExpectation describes the first expectation that an answer fails, or returns "".
func unmetExpectation(expect v1alpha1.Expectation, status int, body []byte) string {
	switch {
	case expect.Status != 0 && int(expect.Status) != status:
		return fmt.Sprintf("status %d", expect.Status)
	case expect.Status == 0 && status/100 != 2:
		return "a status from 200 to 299"
	case !bytes.Contains(body, []byte(expect.BodyContains)):
		return fmt.Sprintf("a body containing %q", expect.BodyContains)
	}
	return ""
}

// excerpt shortens a body. It keeps invalid UTF-8 in a short one, since that may be why its check failed.
func excerpt(text string) string {
	if len(text) > maxExcerpt {
		return strings.ToValidUTF8(text[:maxExcerpt], "") + "..."
	}
	return text
}

package probe

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube/jobs"
)

const (
	maxExcerpt = 200
	// reportDelay lets a worker's report catch up with its reply. A call that has timed out is stopped only afterwards.
	reportDelay = 300 * time.Millisecond
)

// Checks calls a pod's handler with each check in turn, and returns the first failure. It passes any
// body that it quotes through redact. An error means that the pod did not answer.
func Checks(ctx context.Context, client *http.Client, pod *corev1.Pod, token string, checks []v1alpha1.Check, redact func(string) string) (*v1alpha1.Failure, error) {
	for i, check := range checks {
		request, err := checkRequest(ctx, pod, check)
		if err != nil {
			return v1alpha1.Failuref(v1alpha1.ReasonCheckFailed, "checks[%d] cannot be sent: %v", i, err), nil
		}
		got, err := do(client, request)
		if err != nil {
			return nil, fmt.Errorf("checks[%d]: %w", i, err)
		}
		wanted := unmetExpectation(ptr.Deref(check.Expect, v1alpha1.Expectation{}), got.status, got.body)
		if wanted == "" {
			continue
		}
		failure := v1alpha1.Failuref(v1alpha1.ReasonCheckFailed, "checks[%d] (%s) expected %s, but got status %d", i, request.Method, wanted, got.status)
		if raised := errorOf(ctx, client, pod, token, got); raised != nil {
			failure.File, failure.Line = redact(raised.File), raised.Line
			failure.Message += " for " + redact(raised.Failure("").Message)
		} else {
			failure.Message += fmt.Sprintf(" with body %q", excerpt(redact(string(got.body))))
		}
		return failure, nil
	}
	return nil, nil
}

// errorOf returns the error that a call has met, which says more than a framework's error page, or nil.
func errorOf(ctx context.Context, client *http.Client, pod *corev1.Pod, token string, got answer) *v1alpha1.CallError {
	if got.status < http.StatusInternalServerError || got.requestID == "" {
		return nil
	}
	jobs.Sleep(ctx, reportDelay)
	report := Details(ctx, client, pod, token)
	if report == nil || report.Details == nil {
		return nil
	}
	for _, group := range report.Details.Errors {
		if group.RequestID == got.requestID {
			return new(Sample(group, time.Time{}).CallError)
		}
	}
	return nil
}

func checkRequest(ctx context.Context, pod *corev1.Pod, check v1alpha1.Check) (*http.Request, error) {
	method := string(check.Method)
	if method == "" && check.Body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, runtimeURL(pod)+"/"+strings.TrimPrefix(check.Path, "/"), strings.NewReader(check.Body))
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

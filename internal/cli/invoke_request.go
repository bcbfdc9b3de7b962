package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

// maxBodyMiB is the most that spec.maxRequestBody can be.
const maxBodyMiB = 1024

// request builds the HTTP request, apart from the router's address.
func (i invocation) request(ctx context.Context, app *v1alpha1.FunctionApp, stdin io.Reader) (*http.Request, error) {
	target, err := i.target(app)
	if err != nil {
		return nil, err
	}
	method, appRoute := http.MethodGet, i.route(app)
	if i.data != "" {
		method = http.MethodPost
	}
	method = cmp.Or(strings.ToUpper(i.method), method)
	if i.method == "" && len(appRoute.Methods) > 0 && !slices.Contains(appRoute.Methods, v1alpha1.Method(method)) {
		return nil, fmt.Errorf("%s takes no %s; choose one of %v with -X", app.Name, method, appRoute.Methods)
	}
	body, err := readBody(ctx, i.data, stdin)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for n, header := range i.headers {
		name, value, found := strings.Cut(header, ":")
		if value = strings.TrimSpace(value); !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("--header number %d must be like 'Name: value', on one line", n+1) // Its text may be a credential.
		}
		request.Header.Add(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), appRoute.Host)
	if i.preview && route.IsHostRoot(*appRoute) {
		request.Host = "" // Such an app's preview has no host.
	}
	if token := strings.TrimSpace(cmp.Or(i.token, os.Getenv(tokenVariable))); token != "" && request.Header.Get("Authorization") == "" {
		request.Header.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	if len(body) > 0 && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", contentType(body))
	}
	return request, nil
}

// route returns the route that the call takes. A call straight to a pod may have any method and path.
func (i invocation) route(app *v1alpha1.FunctionApp) *v1alpha1.RouteStatus {
	if i.direct(app) {
		return &v1alpha1.RouteStatus{Path: "/", Prefix: true}
	}
	return app.Status.Route
}

// target returns the path and the query.
func (i invocation) target(app *v1alpha1.FunctionApp) (string, error) {
	status := &app.Status
	below, err := url.Parse("/" + strings.TrimLeft(i.path, "/"))
	switch {
	case err != nil:
		return "", fmt.Errorf("--path is not valid: %w", err)
	case status.Stable == nil:
		p := progressOf(app)
		return "", fmt.Errorf("no revision of %s serves yet. It is at stage %s: %s", app.Name, p.stage, p.detail)
	case i.preview && (status.Candidate == nil || status.Candidate.PreviewPath == ""):
		return "", fmt.Errorf("%s has no preview; that needs spec.canary.preview and a verified candidate", app.Name)
	}
	taken := i.route(app)
	target := route.FixedPrefix(taken.Path)
	switch hasParameter := target != taken.Path; {
	case hasParameter && below.Path == "/" && !i.preview:
		return "", fmt.Errorf("%s answers on %s; give all that follows %s with --path", app.Name, taken.Path, target)
	case below.Path != "/" && !taken.Prefix && !hasParameter:
		return "", fmt.Errorf("%s answers only on %s; --path needs spec.route.prefix", app.Name, taken.Path)
	}
	if i.preview {
		target = status.Candidate.PreviewPath
	}
	if below.Path != "/" && (!i.preview || taken.StripPrefix || route.IsHostRoot(*taken)) {
		target = strings.TrimSuffix(target, "/") + below.EscapedPath()
	}
	query := below.Query()
	for _, pair := range i.queries {
		name, value, _ := strings.Cut(pair, "=")
		query.Add(name, value)
	}
	if len(query) > 0 {
		target += "?" + query.Encode()
	}
	return target, nil
}

func readBody(ctx context.Context, data string, stdin io.Reader) ([]byte, error) {
	name, isFile := strings.CutPrefix(data, "@")
	if !isFile {
		return []byte(data), nil
	}
	body, err := readInput(ctx, name, stdin, maxBodyMiB, "no app accepts that")
	if err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	return body, nil
}

func contentType(body []byte) string {
	switch text := bytes.TrimSpace(body); {
	case json.Valid(text) && (text[0] == '{' || text[0] == '['):
		return "application/json"
	case utf8.Valid(body):
		return "text/plain; charset=utf-8"
	}
	return "application/octet-stream"
}

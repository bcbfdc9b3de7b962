package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"
	"k8s.io/cli-runtime/pkg/printers"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

const (
	// tokenVariable is the one that Fission's own CLI reads.
	tokenVariable = "FISSION_AUTH_TOKEN"
	// maxBodyMiB is the most that spec.maxRequestBody can be.
	maxBodyMiB  = 1024
	dialTimeout = 3 * time.Second
)

// invocation is the flags of invoke.
type invocation struct {
	method, data, path, token string
	headers, queries          []string
	preview, include          bool

	routerURL, fissionNamespace string
	portForward                 bool
	timeout                     time.Duration
}

func newInvokeCommand(s *session) *cobra.Command {
	var i invocation
	cmd := &cobra.Command{
		Use:   "invoke APP",
		Short: "Call an app through Fission's router",
		Long: `Call an app on its route, and print the reply. The call goes to the app's status.url
or, if there is none or it cannot be reached, through a port-forward to a router.

The exit code is 1 if the reply's status is 400 or more.`,
		Example:           "  kubectl fnapp invoke hello\n  kubectl fnapp invoke hello -d '{\"name\": \"Ada\"}' -q verbose=1",
		Args:              appAnd(0),
		ValidArgsFunction: s.completeApp,
		RunE: func(cmd *cobra.Command, args []string) error {
			app, err := s.app(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			ctx, cancel := withTimeout(cmd.Context(), i.timeout)
			defer cancel()
			if err = s.invoke(ctx, app, i); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("no whole reply came within --timeout %s", i.timeout)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&i.method, "method", "X", "", "The method; by default GET, or POST with --data")
	flags.StringVarP(&i.data, "data", "d", "", "The body, or @FILE, or @- for standard input")
	flags.StringArrayVarP(&i.headers, "header", "H", nil, "A header, as 'Name: value'; may be repeated")
	flags.StringArrayVarP(&i.queries, "query", "q", nil, "A query parameter, as name=value; may be repeated")
	flags.StringVar(&i.path, "path", "", "A path below the route's, for an app with route.prefix")
	flags.BoolVar(&i.preview, "preview", false, "Call the candidate alone, on its preview path")
	flags.BoolVarP(&i.include, "include", "i", false, "Also print the reply's status and headers")
	flags.StringVar(&i.token, "router-token", "", "A token for Fission's authentication; by default $"+tokenVariable)
	flags.StringVar(&i.routerURL, "router-url", "", "The router's address, in place of the one in status.url")
	flags.BoolVar(&i.portForward, "port-forward", false, "Go through a port-forward, even if there is a status.url")
	flags.DurationVar(&i.timeout, "timeout", 0, "Give up after this long; 0 leaves it to the app's own timeout")
	addFissionNamespaceFlag(cmd, &i.fissionNamespace)
	cmd.MarkFlagsMutuallyExclusive("router-url", "port-forward")
	cmd.MarkFlagsMutuallyExclusive("path", "preview")
	return cmd
}

func (s *session) invoke(ctx context.Context, app *v1alpha1.FunctionApp, i invocation) error {
	request, err := i.request(ctx, app, s.In)
	if err != nil {
		return err
	}
	noAddress := "status.url is empty, as the operator has no --router-url"
	if address := cmp.Or(i.routerURL, strings.TrimSuffix(app.Status.URL, app.Status.Path)); i.portForward {
		noAddress = "--port-forward is set"
	} else if address != "" {
		err := s.call(request, address, i)
		// Only a call that never left may be made again.
		if dial, ok := errors.AsType[*net.OpError](err); !ok || dial.Op != "dial" || i.routerURL != "" || ctx.Err() != nil {
			return err
		}
		noAddress = address + " cannot be reached from here"
	}
	address, stop, err := s.forwardToRouter(ctx, i.fissionNamespace)
	if err != nil {
		return fmt.Errorf("%s, and a port-forward to Fission's router failed: %w. If you know the router's address, pass --router-url", noAddress, err)
	}
	defer stop()
	return s.call(request, address, i)
}

// request has all but the router's address.
func (i invocation) request(ctx context.Context, app *v1alpha1.FunctionApp, stdin io.Reader) (*http.Request, error) {
	target, err := i.target(app)
	if err != nil {
		return nil, err
	}
	method, route := http.MethodGet, app.Status.Route
	if i.data != "" {
		method = http.MethodPost
	}
	method = cmp.Or(strings.ToUpper(i.method), method)
	if i.method == "" && len(route.Methods) > 0 && !slices.Contains(route.Methods, v1alpha1.Method(method)) {
		return nil, fmt.Errorf("%s takes no %s; choose one of %v with -X", app.Name, method, route.Methods)
	}
	body, err := readBody(i.data, stdin)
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
	request.Host = cmp.Or(request.Header.Get("Host"), route.Host)
	if token := strings.TrimSpace(cmp.Or(i.token, os.Getenv(tokenVariable))); token != "" && request.Header.Get("Authorization") == "" {
		request.Header.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	if len(body) > 0 && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", contentType(body))
	}
	return request, nil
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
	case status.Route == nil:
		return "", fmt.Errorf("%s has no route; see spec.route.enabled, and kubectl fnapp status %[1]s", app.Name)
	case i.preview && (status.Candidate == nil || status.Candidate.PreviewPath == ""):
		return "", fmt.Errorf("%s has no preview; that takes spec.canary.preview and a verified candidate", app.Name)
	case below.Path != "/" && !status.Route.Prefix:
		return "", fmt.Errorf("%s answers on %s alone; --path takes spec.route.prefix", app.Name, status.Route.Path)
	}
	target := status.Route.Path
	if i.preview {
		target = status.Candidate.PreviewPath
	} else if below.Path != "/" {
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

func readBody(data string, in io.Reader) ([]byte, error) {
	name, isFile := strings.CutPrefix(data, "@")
	if !isFile {
		return []byte(data), nil
	}
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, fmt.Errorf("--data: %w", err)
		}
		defer file.Close()
		in = file
	}
	body, err := io.ReadAll(io.LimitReader(in, maxBodyMiB<<20+1))
	if len(body) > maxBodyMiB<<20 {
		return nil, fmt.Errorf("--data is larger than %d MiB, which no app accepts", maxBodyMiB)
	}
	return body, err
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

// call sends the request to the router at an address, and prints the reply. None of the cluster's credentials go with it.
func (s *session) call(template *http.Request, address string, i invocation) (err error) {
	request := template.Clone(template.Context())
	request.URL, err = url.Parse(strings.TrimSuffix(address, "/") + template.URL.RequestURI())
	if err != nil || request.URL.Host == "" {
		return fmt.Errorf("the router's address %q must be like https://functions.example.com", address)
	}
	if request.Body, err = template.GetBody(); err != nil {
		return err
	}
	caller := &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext,
			DisableKeepAlives: true, DisableCompression: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := caller.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if i.include {
		fmt.Fprintln(s.Out, response.Proto, oneLine(response.Status))
		_ = response.Header.Write(s.Out) // The body's write reports a closed output.
		fmt.Fprintln(s.Out)
	}
	out := &lineEnder{Writer: s.Out}
	_, err = io.Copy(out, response.Body)
	if out.midLine && printers.IsTerminal(s.Out) {
		fmt.Fprintln(s.Out)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the reply was cut short: %w", err)
	case response.StatusCode == http.StatusUnauthorized && response.Header.Get(guard.RevisionHeader) == "":
		return fmt.Errorf("the router answered 401; pass a fresh token with --router-token or $%s (fission token create makes one)", tokenVariable)
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s answered %s", oneLine(cmp.Or(response.Header.Get(guard.RevisionHeader), "the router")), oneLine(response.Status))
	}
	return nil
}

// lineEnder notes whether what was written ends within a line.
type lineEnder struct {
	io.Writer
	midLine bool
}

func (w *lineEnder) Write(p []byte) (int, error) {
	w.midLine = !bytes.HasSuffix(p, []byte("\n"))
	return w.Writer.Write(p)
}

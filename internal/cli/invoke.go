package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

const (
	// tokenVariable is the one that Fission's own CLI reads.
	tokenVariable = "FISSION_AUTH_TOKEN"
	dialTimeout   = 3 * time.Second
)

// invocation is the flags of invoke.
type invocation struct {
	method, data, path, token string
	schedule                  string
	headers, queries          []string
	preview, include, login   bool

	routerURL, fissionNamespace string
	portForward                 bool
	timeout                     time.Duration
}

func newInvokeCommand(s *session) *cobra.Command {
	var i invocation
	cmd := &cobra.Command{
		Use:   "invoke APP",
		Short: "Call an app, or run one of its schedules now",
		Long: `Call an app on its route, and print the reply. The call goes to the app's status.url
or, if there is none or it cannot be reached, through a port-forward to a router.
An app that has no route, or one of its schedules, is called through a port-forward to its pod.

The exit code is 1 if the reply's status is 400 or more.`,
		Example:           "  kubectl fnapp invoke hello\n  kubectl fnapp invoke hello -d '{\"name\": \"Ada\"}' -q verbose=1\n  kubectl fnapp invoke report --schedule 1",
		Args:              appArgs(0),
		ValidArgsFunction: s.completeApp,
		RunE: s.connected(func(cmd *cobra.Command, args []string) error {
			app, err := s.app(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			ctx, cancel := withTimeout(cmd.Context(), i.timeout)
			defer cancel()
			if err = s.invoke(ctx, app, i); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("no complete reply came within --timeout %s", i.timeout)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&i.method, "method", "X", "", "The method; by default GET, or POST with --data")
	flags.StringVarP(&i.data, "data", "d", "", "The body, or @FILE, or @- for standard input")
	flags.StringArrayVarP(&i.headers, "header", "H", nil, "A header, as 'Name: value'; may be repeated")
	flags.StringArrayVarP(&i.queries, "query", "q", nil, "A query parameter, as name=value; may be repeated")
	flags.StringVar(&i.path, "path", "", "A path below a prefix route's, or the rest of one from its first parameter on")
	flags.BoolVar(&i.preview, "preview", false, "Call the candidate alone, on its preview path")
	flags.StringVar(&i.schedule, "schedule", "", "Run a schedule now, named by its number or its cron")
	flags.BoolVarP(&i.include, "include", "i", false, "Also print the reply's status and headers")
	flags.StringVar(&i.token, "router-token", "", "A token for Fission's authentication; by default $"+tokenVariable)
	flags.BoolVar(&i.login, "login", false, "Get that token from the router, with the credentials in Fission's Secret")
	flags.StringVar(&i.routerURL, "router-url", "", "The router's address, in place of the one in status.url")
	flags.BoolVar(&i.portForward, "port-forward", false, "Go through a port-forward, even if there is a status.url")
	flags.DurationVar(&i.timeout, "timeout", 0, "Give up after this long; 0 leaves it to the app's own timeout")
	addFissionNamespaceFlag(cmd, &i.fissionNamespace)
	cmd.MarkFlagsMutuallyExclusive("router-url", "port-forward")
	cmd.MarkFlagsMutuallyExclusive("router-token", "login")
	cmd.MarkFlagsMutuallyExclusive("path", "preview")
	for _, fixed := range []string{"method", "data", "path", "query", "preview"} {
		cmd.MarkFlagsMutuallyExclusive("schedule", fixed)
	}
	return cmd
}

func (s *session) invoke(ctx context.Context, app *v1alpha1.FunctionApp, i invocation) error {
	if i.direct(app) {
		return s.invokePod(ctx, app, i)
	}
	request, err := i.request(ctx, app, s.In)
	if err != nil {
		return err
	}
	noAddress := "status.url is empty, as the operator has no --router-url"
	if address := cmp.Or(i.routerURL, strings.TrimSuffix(app.Status.URL, app.Status.Path)); i.portForward {
		noAddress = "--port-forward is set"
	} else if address != "" {
		if i.routerURL != "" || reachable(ctx, address) {
			return s.call(request, address, i)
		}
		noAddress = address + " cannot be reached from here"
	}
	address, err := s.forwardToRouter(ctx, i.fissionNamespace)
	if err != nil {
		return fmt.Errorf("%s, and a port-forward to Fission's router failed: %w. If you know the router's address, pass --router-url", noAddress, err)
	}
	return s.call(request, address, i)
}

// reachable reports whether an address accepts connections. Checking before the call means that no call is ever sent twice.
func reachable(ctx context.Context, address string) bool {
	router, err := url.Parse(address)
	if err != nil {
		return false
	}
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: router}); proxy != nil {
		return true
	}
	dialer := net.Dialer{Timeout: dialTimeout}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(router.Hostname(), cmp.Or(router.Port(), router.Scheme)))
	return err == nil && connection.Close() == nil
}

// call sends the request to the router at an address, and prints the reply. None of the cluster's credentials go with it.
func (s *session) call(request *http.Request, address string, i invocation) (err error) {
	address = strings.TrimSuffix(address, "/")
	request.URL, err = url.Parse(address + request.URL.RequestURI())
	if err != nil || request.URL.Host == "" {
		return fmt.Errorf("the router's address %q must be like https://functions.example.com", address)
	}
	caller := &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if i.login {
		token, err := fission.Login(request.Context(), s.client, s.fissionNamespace(request.Context(), i.fissionNamespace), caller, address)
		if err != nil {
			return fmt.Errorf("logging in to the router at %s: %w", address, err)
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := caller.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return s.printReply(response, i.include)
}

func (s *session) printReply(response *http.Response, withHeaders bool) error {
	if withHeaders {
		fmt.Fprintln(s.Out, response.Proto, oneLine(response.Status))
		_ = response.Header.Write(s.Out) // The body's write reports a closed output.
		fmt.Fprintln(s.Out)
	}
	out := &lineTracker{Writer: s.Out}
	_, err := io.Copy(out, response.Body)
	if out.midLine && printers.IsTerminal(s.Out) {
		fmt.Fprintln(s.Out)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the reply was cut short: %w", err)
	case response.StatusCode == http.StatusUnauthorized && response.Header.Get(guard.RevisionHeader) == "":
		return fmt.Errorf("the router answered 401; pass a fresh token with --router-token or $%s, or pass --login", tokenVariable)
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s answered %s", oneLine(cmp.Or(response.Header.Get(guard.RevisionHeader), "the router")), oneLine(response.Status))
	}
	return nil
}

// lineTracker records whether the output ends in the middle of a line.
type lineTracker struct {
	io.Writer
	midLine bool
}

func (w *lineTracker) Write(p []byte) (int, error) {
	w.midLine = !bytes.HasSuffix(p, []byte("\n"))
	return w.Writer.Write(p)
}
